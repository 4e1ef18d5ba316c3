# The defaults. Your own file (--config FILE) needs only the keys it changes.
# Lengths are in metres, angles in radians, times in seconds.
version: 1

arm:
  model: so101            # or so100
  camera_mount: menagerie # or hex_nut, or integrated; docs/mounts.md has a picture of each
  camera_pose: []         # for a mount of your own: x, y, z, roll, pitch, yaw in gripper_link
  baud_rate: 1000000
  p_gain: 16              # the servos' position gain; LeRobot uses 16
  speed: 2.4              # rad/s, peak of planned moves
  acceleration: 12.0      # rad/s^2, of planned moves
  max_speed: 3.5          # rad/s; the driver lets no command go faster
  grip_effort: 0.45       # N*m with which the gripper holds
  collision_force: 1.0    # N at the fingertips, met suddenly, that is a collision; 0 = off
  contact_force: 3.0      # N with which a joint presses on what it has gently met
  policy_clearance: 0.002 # m that a policy keeps an aligned arm above the table; -0.1 = off
  soft_gain: 5            # the position gain in soft mode
  soft_torque: 0.3        # N*m with which a soft joint resists at most, beyond carrying the arm
  rest_temperature: 60    # Celsius; the driver rests the arm when a servo is this hot
  # Poses list shoulder_pan, shoulder_lift, elbow_flex, wrist_flex and wrist_roll.
  # With the camera on the other side, as on the integrated mount, home is rolled by half a turn.
  home: [0.0, -1.35, 0.95, 0.45, -1.52]  # raised, out of the overhead camera's way
  park: [0.0, -1.6, 1.5, -1.45, 0.0]     # folded, from where the arm sinks onto its stops

tags:
  family: tag36h11        # or tagStandard41h12

table:
  size: 0.525             # side of the square workspace
  centre: [0.28, 0.0]     # x and y from base_link
  height: -0.0024         # z of the surface in base_link
  corner_tags: true       # false on a bare table, as `so101 setup` leaves it
  tag_size: 0.04          # between detected corners
  tag_offset: 0.23        # from the centre to each corner tag's centre, along x and along y
  tag_ids: [12, 13, 14, 15]  # at (+x +y), (-x +y), (-x -y), (+x -y); tops toward +y

cube:
  size: 0.03
  tag_size: 0.024         # between detected corners
  tag_ids: [0, 1, 2, 3, 4, 5]  # faces +x, +y, -x, -y, +z, -z

plate:
  size: 0.1
  thickness: 0.002

# Paths may begin with ~. Relative ones start at the folder of the file that gives them.
# Up to six, under any names. One of your own takes the defaults of its role, and the place of the
# default camera with that role unless you list that one too. `wrist: none` removes a camera.
cameras:
  wrist:
    role: wrist           # or fixed. The first fixed camera finds things on the table
    device: ""            # a path from `so101 camera list`, or a video file to stand in
    intrinsics: ""        # from `so101 camera calibrate`, or a ROS or OpenCV calibration
    width: 640            # pixels; a real camera is asked for this mode
    height: 480
    rate: 30              # frames a second
    vertical_view: 0.8203 # the twin's; for a real camera, a guess until it has intrinsics
    # `so101 camera list --look` shows what a camera offers. Calibrate again after changing focus.
    focus: fixed          # autofocus off, at the camera's default; or a whole number; or auto
    exposure: auto        # or seconds, up to one frame's time
  overhead:
    role: fixed
    device: ""
    intrinsics: ""
    width: 1280
    height: 720
    rate: 10
    vertical_view: 0.8203
    focus: fixed
    exposure: auto

pick:
  jaw_clearance: 0.01     # from the fixed jaw to the cube before closing
  jaw_opening: 0.6        # gripper angle on the way down
  hover_height: 0.085     # fingertips above the table at the first look
  carry_height: 0.1       # the cube above the table in mid-carry
  release_height: -0.001  # the cube's lowest corner above the plate; below 0 it is pressed on
  tolerance: 0.035        # farther than this from the target, the result is "misplaced"
  precision: 0.007        # farther than this, the cube is picked up again
  by_sight: true          # measure the held cube and the plate with the wrist camera
  attempts: 4             # 1 gives up at the first failure
  patience: 28.0          # no attempt begins later than this
  retry_after_collision: false  # true: go on after a hit, instead of holding for your next goal
  stray: 0.025            # how far off a recorded pick arrives, to show the correction; 0 = dead on

things:
  # For words beyond colours, sizes and shapes: a SigLIP model on Hugging Face, or its folder.
  model: google/siglip2-base-patch16-224

pbvs:
  speed: 0.12             # m/s
  tolerance: 0.0015       # settled when the jaws are this near the grasp
  timeout: 15.0
  stamp_delay: 0.015      # how much later than the exposure the wrist camera stamps a picture
