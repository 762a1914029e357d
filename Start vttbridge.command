#!/bin/sh
# Finds or fetches a Python, then runs scripts/launch.py.
here=$(dirname "$0")
own="$HOME/Library/Application Support/vttbridge/python-3.13.15"
release=https://github.com/astral-sh/python-build-standalone/releases/download/20260814
retry="Double-click again to retry, or first install Python from https://www.python.org/downloads/"

fail() {
    [ -z "$work" ] || rm -rf "$work"
    printf '%s\n' "$@" "Press Return to close."
    read -r _
    exit 1
}

will_do() {
    "$1" -c 'import ensurepip, sqlite3, ssl, sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null
}

fetch() {
    case "$(uname -sm)" in
    "Darwin arm64") cpu=aarch64 sha256=6d472fc49a4d95e58214a992c4c92aa73fe2a935837a01a9a36bab0bec6d72f3 ;;
    "Darwin x86_64") cpu=x86_64 sha256=bf87354efcd9ae517da606fcda4e3a3f0d73a6f05ca7cba3c6d3c5270074bfc8 ;;
    *) fail "Install Python 3.11 or later, with its venv module. Then start this again." ;;
    esac
    echo "Downloading Python. This happens only once."
    mkdir -p "${own%/*}" && work=$(mktemp -d "$own-XXXXXX") || fail "No folder could be made for it."
    curl --fail --location --progress-bar --connect-timeout 30 --speed-time 30 --output "$work/python.tar.gz" \
        "$release/cpython-3.13.15%2B20260814-$cpu-apple-darwin-install_only_stripped.tar.gz" ||
        fail "Python could not be downloaded. Check your internet connection." "$retry"
    [ "$(shasum -a 256 <"$work/python.tar.gz")" = "$sha256  -" ] ||
        fail "The download was not the expected file, so it was deleted unused." "$retry"
    tar -xzf "$work/python.tar.gz" -C "$work" || fail "Python could not be unpacked. The disk may be full."
    [ -e "$own" ] || mv "$work/python" "$own"
    rm -rf "$work"
}

work=
[ -f "$here/scripts/launch.py" ] || fail "Keep this file in the folder that it came in."
python=$(command -v python3)
# Apple's own python3 is too old, and running it offers to install the developer tools.
if [ "$(uname -s) $python" = "Darwin /usr/bin/python3" ] || ! will_do "$python"; then
    python="$own/bin/python3"
    [ -e "$python" ] || fetch
    will_do "$python" || fail "The downloaded Python does not run on this computer." "$retry"
fi
"$python" "$here/scripts/launch.py" "$@" || fail
