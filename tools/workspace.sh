# shellcheck shell=bash disable=SC2154
# What ./so101 does on every start: find the workspace's state, tell whether it is current, and
# enter it. Sourced with $root set. It starts no Python, to stay quick.

fail() {
    echo "so101: $2" >&2
    exit "$1"
}

digest() {
    if command -v sha256sum >/dev/null; then sha256sum "$@"; else shasum -a 256 "$@"; fi
}

# prepend VARIABLE FOLDER: puts the folder first on that search path, if it exists.
prepend() {
    [[ -d $2 ]] || return 0
    local rest=":${!1-}:"
    rest=${rest//":$2:"/:}
    rest=${rest#:}
    rest=${rest%:}
    export "$1=$2${rest:+:$rest}"
}

# Undoes an enclosing `./so101 exec`, whose ROS 2 would otherwise pass for an installed one.
leave_environment() {
    local variable entry kept entries
    for variable in PATH PYTHONPATH LD_LIBRARY_PATH AMENT_PREFIX_PATH CMAKE_PREFIX_PATH; do
        [[ ${!variable-} == */.so101/* ]] || continue
        kept=
        IFS=: read -ra entries <<<"${!variable}"
        for entry in "${entries[@]}"; do
            [[ $entry == */.so101/* ]] || kept+=${kept:+:}$entry
        done
        export "$variable=$kept"
    done
}

# Prints the prefix of the sourced ROS 2 that holds this package, or fails.
installed_prefix() {
    local prefix prefixes
    IFS=: read -ra prefixes <<<"${AMENT_PREFIX_PATH:-:}"
    for prefix in "${prefixes[@]}"; do
        if [[ -e $prefix/share/ament_index/resource_index/packages/$1 ]]; then
            echo "$prefix"
            return 0
        fi
    done
    return 1
}

# Everything that the virtual environment is made from. It cannot be moved, hence $root.
environment_inputs() (
    cd "$root" || exit
    printf '%s\n' "$root" "$system_ros" "${SO101_PYTHON-}"
    if [[ $system_ros ]]; then
        digest requirements/{installer,system-ros}.txt
    else
        digest requirements/{installer,base,ros-wheels}.txt
    fi
)

# package_inputs FOLDER...: everything that these packages' builds depend on. Python modules and
# shared folders are linked, not copied, so they are no input.
package_inputs() (
    cd "$root" || exit
    shopt -s nullglob
    local folder file files=(colcon.meta)
    for folder; do
        for file in "$folder"/{package.xml,CMakeLists.txt,setup.py,setup.cfg} \
            "$folder"/{msg/*.msg,srv/*.srv,action/*.action,share/launch/*.py}; do
            [[ -f $file ]] && files+=("$file")
        done
    done
    digest "${files[@]}"
)

all_inputs() {
    environment_inputs
    package_inputs "${packages[@]}"
}

# is_stamped NAME INPUTS: whether that step last finished with these inputs.
is_stamped() {
    [[ -f $state/stamps/$1 && $(<"$state/stamps/$1") == "$2" ]]
}

is_set_up() {
    [[ -x $venv/bin/python ]] && is_stamped all "$(all_inputs)"
}

# needs_extra NAME COMMAND ARGUMENT...: whether this command needs what requirements/NAME.txt lists,
# and that is not there yet.
needs_extra() {
    [[ ${2-} == test || $1-${2-} == torch-train || $1-${2-} == torch-learn ]] &&
        [[ " $* " != *" -h "* && " $* " != *" --help "* ]] &&
        ! is_stamped "$1" "$(digest <"$root/requirements/$1.txt")"
}

has_ros_wheels() {
    [[ -e $venv/share/ament_index/resource_index/packages/rclpy ]]
}

enter_environment() {
    local folder
    unset PYTHONHOME
    # Without cached bytecode each node takes seconds longer to start. Keep it out of the way instead.
    if [[ ${PYTHONDONTWRITEBYTECODE-} ]]; then
        unset PYTHONDONTWRITEBYTECODE
        export PYTHONPYCACHEPREFIX=$state/bytecode
    fi
    export VIRTUAL_ENV=$venv
    prepend PATH "$venv/bin"
    has_ros_wheels || return 0

    prepend AMENT_PREFIX_PATH "$venv"
    prepend CMAKE_PREFIX_PATH "$venv"
    for folder in "$venv"/lib/python3*/site-packages/ros_*.libs "$venv/lib"; do
        prepend LD_LIBRARY_PATH "$folder"
    done
    # Without this, the wheels restart every Python process to set LD_LIBRARY_PATH.
    export _ROS_WHEELS_BOOTSTRAP_COMPLETE=1
    export ROS_DISTRO=jazzy ROS_VERSION=2 ROS_PYTHON_VERSION=3
}

# Does the work of colcon's local_setup.sh, which takes several times as long.
enter_workspace() {
    local package prefix folder
    for package in "${packages[@]}"; do
        prefix=$state/install/${package##*/}
        prepend AMENT_PREFIX_PATH "$prefix"
        if [[ -f $root/$package/setup.py ]]; then
            # The executables find their entry points in the build folder's metadata.
            prepend PYTHONPATH "$state/build/${package##*/}"
            prepend PYTHONPATH "$root/$package"
        else
            prepend CMAKE_PREFIX_PATH "$prefix"
            prepend LD_LIBRARY_PATH "$prefix/lib"
            for folder in "$prefix"/lib/python3*/site-packages; do
                prepend PYTHONPATH "$folder"
            done
        fi
    done
}

[[ $root != *[:\;]* ]] ||
    fail 2 "search paths cannot hold the ':' or ';' in $root. Move the checkout to another path."

leave_environment

# One state for each kind of ROS 2, so that a shell with it sourced and one without can alternate.
system_ros=$(installed_prefix rclpy) || true
if [[ $system_ros ]]; then state=$root/.so101/system; else state=$root/.so101/standalone; fi
venv=$state/venv

# The folders to build, relative to $root.
packages=()
for manifest in "$root"/{fallback_msgs,src}/*/package.xml; do
    folder=${manifest#"$root/"}
    folder=${folder%/package.xml}
    if [[ $folder == src/* ]] || ! installed_prefix "${folder##*/}" >/dev/null; then
        packages+=("$folder")
    fi
done
