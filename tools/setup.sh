# shellcheck shell=bash disable=SC2154
# The slow part of ./so101: system packages, the virtual environment and the colcon build. Sourced
# after workspace.sh, in a subshell whose output goes to standard error.
#
# Each step removes its stamp before it starts and writes it when it is done, so a step that is
# interrupted runs again.

say() {
    echo "so101: $*"
}

# stamp NAME INPUTS
stamp() {
    mkdir -p "$state/stamps"
    printf '%s\n' "$2" >"$state/stamps/$1"
}

# python_is PYTHON CONDITION: whether the interpreter runs and the Python expression holds in it.
python_is() {
    "$1" -c "import os, platform, sys, sysconfig; sys.exit(not ($2))" 2>/dev/null
}

SUPPORTED="sys.version_info >= (3, 10)"
FITS_ROS_WHEELS="(3, 10) <= sys.version_info < (3, 14) and sys.platform == 'linux'
    and platform.machine() == 'x86_64' and platform.libc_ver()[0] == 'glibc'
    and tuple(map(int, platform.libc_ver()[1].split('.'))) >= (2, 28)"
HAS_RCLPY="$SUPPORTED and __import__('rclpy.node')"

# first_python CONDITION: prints the first interpreter in which it holds, or fails.
first_python() {
    local candidate candidates=(python3 /usr/bin/python3 python3.{13,12,11,10,14})
    # A virtual environment on the system's Python also sees the packages that ROS 2 came with.
    [[ $system_ros ]] && candidates=(/usr/bin/python3 "${candidates[@]}")
    [[ ${SO101_PYTHON-} ]] && candidates=("$SO101_PYTHON")
    for candidate in "${candidates[@]}"; do
        if python_is "$candidate" "$1"; then
            echo "$candidate"
            return 0
        fi
    done
    return 1
}

# Sets $python, and $ros to system, wheels or none.
choose_python() {
    if [[ ${SO101_PYTHON-} ]] && ! python_is "$SO101_PYTHON" "$SUPPORTED"; then
        fail 2 "SO101_PYTHON is '$SO101_PYTHON', which is not Python 3.10 or later. Correct or unset it."
    fi
    if [[ $system_ros ]]; then
        ros=system
        python=$(first_python "$HAS_RCLPY") ||
            fail 1 "no Python 3.10 or later can import the rclpy in $system_ros. Set SO101_PYTHON to \
the one it was built for, or use a shell in which ROS 2 is not sourced."
        python_is "$python" "tuple(map(int, __import__('numpy').__version__.split('.')[:2])) >= (1, 26)" ||
            fail 1 "the ROS 2 in $system_ros has no NumPy 1.26 or later, and replacing its NumPy would \
break it. Source Jazzy or later, or use a shell in which ROS 2 is not sourced."
        return
    fi
    command -v python3 >/dev/null || [[ ${SO101_PYTHON-} ]] || install_system_packages python3
    ros=wheels
    python=$(first_python "$FITS_ROS_WHEELS") && return
    ros=none
    python=$(first_python "$SUPPORTED") ||
        fail 1 "found no Python 3.10 or later. Install one, or name it in SO101_PYTHON."
}

install_system_packages() {
    local command="sudo apt-get update && sudo apt-get install -y $*" as_root=(env)
    if ! command -v apt-get >/dev/null; then
        fail 1 "system packages are missing. Install this system's equivalents of Debian's: $*"
    elif ((EUID != 0)); then
        sudo -n true 2>/dev/null ||
            fail 1 "system packages are missing. Run this, then try again:"$'\n\n'"    $command"
        as_root=(sudo -n env)
    fi
    say "installing system packages: $*"
    # One unreachable source fails the update, though the others may hold all that is needed.
    "${as_root[@]}" apt-get update -qq || true
    "${as_root[@]}" DEBIAN_FRONTEND=noninteractive \
        apt-get install -qq -y --no-install-recommends -o DPkg::Lock::Timeout=120 "$@" ||
        fail 1 "apt-get failed. Mend what it reports above, then run:"$'\n\n'"    $command"
}

ensure_system_packages() {
    [[ $OSTYPE == linux* ]] || return 0
    local missing=() tool name libraries
    name=$("$python" -c 'import sys; print("python%d.%d" % sys.version_info[:2])')
    libraries=$(PATH=$PATH:/sbin:/usr/sbin ldconfig -p 2>/dev/null) || true
    [[ $libraries == *libOSMesa.so* ]] || missing+=(libosmesa6)
    [[ $libraries == *libGL.so.1* ]] || missing+=(libgl1)
    python_is "$python" "__import__('ensurepip')" || missing+=("$name-venv")
    if [[ $ros != none ]]; then
        for tool in g++ cmake make; do
            command -v "$tool" >/dev/null || missing+=("$tool")
        done
        python_is "$python" "os.path.exists(sysconfig.get_path('include') + '/Python.h')" ||
            missing+=("$name-dev")
    fi
    ((${#missing[@]} == 0)) || install_system_packages "${missing[@]}"
}

# Installs the named locks with uv, from the index that pip is set to use.
install_locks() (
    local name index arguments=()
    for name; do arguments+=(--requirements "requirements/$name.txt"); done
    index=${PIP_INDEX_URL:-$("$venv/bin/python" -m pip config get global.index-url 2>/dev/null)} || true
    if [[ $index && -z ${UV_DEFAULT_INDEX-}${UV_INDEX_URL-} ]]; then
        export UV_DEFAULT_INDEX=$index
    fi
    # Without build isolation, the source packages are built by the locked setuptools.
    "$venv/bin/uv" pip install --quiet --python "$venv/bin/python" --system-certs --link-mode copy \
        --require-hashes --no-deps --no-build-isolation "${arguments[@]}"
)

repair_ros_wheels() {
    # Their CMake files name the Python and NumPy headers of the machine that built them.
    "$venv/bin/python" "$root/tools/repair_cmake_paths.py" "$venv/share"
    # colcon warns of a ROS prefix that has no such file.
    touch "$venv/local_setup.sh"
}

create_environment() {
    local options=(--clear) locks=(base) version
    choose_python
    ensure_system_packages
    version=$("$python" --version)
    case $ros in
        system)
            say "installing Python packages for $version, on the ROS 2 in $system_ros"
            options+=(--system-site-packages)
            locks=(system-ros)
            ;;
        wheels)
            say "installing Python packages and ROS 2 Jazzy's core for $version (about 1 GB)"
            locks+=(ros-wheels)
            ;;
        none)
            say "setting up without ROS 2, whose wheels need Linux x86-64, glibc 2.28 and" \
                "Python 3.10 to 3.13; this is $(uname -sm) with $version." \
                "To run the ROS graph, install and source ROS 2."
            ;;
    esac
    rm -rf "$state"
    "$python" -m venv "${options[@]}" "$venv" ||
        fail 1 "could not create $venv. Mend what Python reports above, then try again."
    {
        "$venv/bin/python" -m pip install --quiet --disable-pip-version-check --require-hashes \
            --no-deps --only-binary :all: --ignore-installed --requirement requirements/installer.txt &&
            install_locks "${locks[@]}"
    } || fail 1 "could not install the Python packages. Check the network and the free disk space, \
then try again."
    if [[ $ros == wheels ]]; then repair_ros_wheels; fi
}

# finish_install FOLDER: mends what colcon installed from that package.
finish_install() {
    local name=${1##*/} path
    local prefix=$state/install/$name
    # colcon links shared files one by one. Linking their folders lets new files appear at once.
    # Not so for launch/, since `ros2 launch` does not search a linked folder.
    for path in "$root/$1"/share/*; do
        [[ -L $path && $path != */launch ]] || continue
        rm -rf "${prefix:?}/share/$name/${path##*/}"
        ln -s "$path" "$prefix/share/$name/"
    done
    # A #! line cannot name an interpreter whose path holds a space.
    for path in "$prefix/lib/$name"/*; do
        if [[ -f $path && $venv == *" "* ]]; then sed -i '1s|^#!".*|#!/usr/bin/env python|' "$path"; fi
    done
}

# Builds each package whose inputs have changed. It starts from clean, so that nothing removed
# lingers and colcon never writes through finish_install's links.
build_packages() {
    local package name current index stale=() names=() inputs=()
    for package in "${packages[@]}"; do
        name=${package##*/}
        current=$(package_inputs "$package")
        is_stamped "$name" "$current" && continue
        stale+=("$package") names+=("$name") inputs+=("$current")
        rm -rf "$state"/{stamps,build,install}/"$name"
    done
    ((${#stale[@]})) || return 0

    say "building ${names[*]}"
    enter_environment
    # The other packages are named too, so that colcon puts them on the stale ones' search paths.
    COLCON_DEFAULTS_FILE=/dev/null python -m colcon --log-base "$state/log" build \
        --paths "${packages[@]}" --packages-select "${names[@]}" \
        --build-base "$state/build" --install-base "$state/install" --symlink-install \
        --event-handlers console_stderr- \
        --cmake-args -DBUILD_TESTING=OFF "-DPython3_EXECUTABLE=$venv/bin/python" || {
        tail -n 30 "$state"/log/latest_build/*/stderr.log 2>/dev/null || true
        fail 1 "the build failed. Mend what it reports above, then try again. The whole log is in \
$state/log/latest_build."
    }
    for index in "${!names[@]}"; do
        finish_install "${stale[index]}"
        stamp "${names[index]}" "${inputs[index]}"
    done
}

# Holds the lock until this subshell and its children end.
take_lock() {
    mkdir -p "$root/.so101" && [[ -w $root/.so101 ]] ||
        fail 1 "cannot write to $root/.so101. Make it writable, or use a checkout of your own."
    exec 9>"$root/.so101/lock"
    if ! command -v flock >/dev/null; then
        python3 -c 'import fcntl; fcntl.flock(9, fcntl.LOCK_EX)'
    elif ! flock --nonblock 9; then
        say "waiting for another ./so101 to finish setting up"
        flock 9
    fi
}

install_torch() {
    cd "$root" || exit
    take_lock
    needs_extra torch train || return 0
    say "installing torch, which takes 1 GB without CUDA and 5 GB with it; see docs/installing.md"
    "$venv/bin/python" -m pip install --quiet --disable-pip-version-check --no-compile \
        --requirement requirements/torch.txt ||
        fail 1 "could not install torch. Check the network and the free disk space, then try again."
    stamp torch "$(digest <requirements/torch.txt)"
}

# The tests of the live page skip without these, so a failure here stops nothing.
install_browser() {
    cd "$root" || exit
    take_lock
    needs_extra browser test || return 0
    say "installing Playwright, with which the tests drive Chromium"
    "$venv/bin/python" -m pip install --quiet --disable-pip-version-check --no-compile \
        --requirement requirements/browser.txt || return 0
    type -P chromium chromium-browser google-chrome >/dev/null ||
        (install_system_packages chromium) || say "without Chromium, the live page's tests skip"
    stamp browser "$(digest <requirements/browser.txt)"
}

set_up() {
    local everything environment
    cd "$root" || exit
    take_lock
    is_set_up && return
    everything=$(all_inputs)
    environment=$(environment_inputs)
    rm -f "$state/stamps/all"
    if [[ ! -x $venv/bin/python ]] || ! is_stamped environment "$environment"; then
        create_environment
        stamp environment "$environment"
    fi
    if [[ $system_ros ]] || has_ros_wheels; then build_packages; fi
    stamp all "$everything"
    say "set up in $SECONDS s"
}
