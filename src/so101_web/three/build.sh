#!/usr/bin/env bash
# Makes page/three.js and its licence again, after a change to entry.js or to a version. Needs npm.
set -euo pipefail
three=0.188.0
esbuild=0.28.2
here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
page=$here/../so101_web/page
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
cd "$work"
cp "$here/entry.js" .
npm install --silent --no-save --ignore-scripts --prefix . "three@$three" "esbuild@$esbuild"
node_modules/.bin/esbuild entry.js --bundle --minify --format=esm --legal-comments=none \
    --banner:js="// three.js $three, under the MIT licence in three.LICENSE.txt. Made by three/build.sh." \
    --outfile="$page/three.js"
cp node_modules/three/LICENSE "$page/three.LICENSE.txt"
