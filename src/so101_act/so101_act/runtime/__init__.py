"""Runs a checkpoint with ONNX Runtime.

The graphs are built straight from the weights, so a computer that only runs policies needs no
torch, which takes gigabytes. The tests hold them against the network in torch.
"""
