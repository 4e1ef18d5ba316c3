"""From pixels to poses: tags, the overhead camera, the cube and the plate."""
