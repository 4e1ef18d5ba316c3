"""What training and inference share of the keypoint ACT, which learns from our recorder's picks."""
