#!/usr/bin/env bash
# Tries the committed tree on fresh Debian 12 systems. Run it as root, on x86-64. With no argument it runs every check.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

readonly checks=(from_source readme_tests as_image on_arm)

work=$(mktemp -d)
trap 'rm -rf --one-file-system "$work"' EXIT

bootstrap() {
  [[ -d $work/minimal ]] || debootstrap --variant=minbase bookworm "$work/minimal" >/dev/null
}

# new_system NAME: a minimal system, with a clone in /root/stowage.
new_system() {
  bootstrap
  cp -a "$work/minimal" "$work/$1"
  echo "127.0.0.1 localhost" >"$work/$1/etc/hosts"
  git clone --quiet "file://$PWD" "$work/$1/root/stowage"
}

# inside NAME SCRIPT. The mounts are this call's own, and end with it.
inside() {
  # shellcheck disable=SC2016
  unshare --mount bash -ec 'mount -t proc proc "$0/proc"; mount -t devpts -o newinstance devpts "$0/dev/pts"
    exec env -i HOME=/root PATH=/usr/sbin:/usr/bin:/sbin:/bin chroot "$0" bash -ec "cd /root/stowage; $1"' \
    "$work/$1" "$2"
}

from_source() {
  new_system builder
  inside builder 'scripts/demo.sh
    cmake -S . -B build && cmake --build build --parallel 4 && cmake --install build --prefix ~/.local >/dev/null
    apt-get -qq install --no-install-recommends dpkg-dev file pkg-config >/dev/null
    mkdir /packages && cd build && cpack -G DEB && cpack -G TGZ && cp stowage*.deb stowage*.tar.gz /packages'
  # shellcheck disable=SC2016
  inside builder 'cd ~/.local/share/stowage && rm -rf /root/stowage
    ~/.local/bin/stowage plan -o json examples/cluster.json.gz >/packages/plan.json
    cc examples/embed.c $(PKG_CONFIG_PATH=~/.local/lib/pkgconfig pkg-config --cflags --libs stowage) -o embed
    ./embed examples/cluster.json.gz | cmp - /packages/plan.json'

  new_system user
  cp -r "$work/builder/packages" "$work/user"
  inside user 'tar -xf /packages/*.tar.gz -C /opt
    /opt/stowage-*/bin/stowage plan -o json examples/cluster.json.gz | cmp - /packages/plan.json
    apt-get -qq update && apt-get -qq install /packages/*.deb >/dev/null
    stowage plan -o json /usr/share/stowage/examples/cluster.json.gz | cmp - /packages/plan.json'
}

readme_tests() {
  new_system tester
  inside tester scripts/test.sh
}

# The minimal system stands in for the Dockerfile's base, so nothing is pulled. The image must plan as its own user.
as_image() {
  local -x BUILDAH_ISOLATION=chroot
  local buildah=(buildah --root "$work/images" --runroot "$work/runs" --storage-driver vfs) container
  install_packages buildah
  bootstrap
  container=$("${buildah[@]}" from scratch)
  "${buildah[@]}" add --quiet "$container" "$work/minimal" /
  "${buildah[@]}" commit --quiet "$container" debian:12-slim
  git clone --quiet "file://$PWD" "$work/context"
  (cd "$work/context" && "${buildah[@]}" build --pull-never --file deploy/Dockerfile --tag stowage:1.0.0 .)
  container=$("${buildah[@]}" from --pull-never stowage:1.0.0)
  # shellcheck disable=SC2016
  "${buildah[@]}" run "$container" -- sh -ec 'test "$(id -u)" = 65534
    kubectl-stowage watch --help | grep -q -e --listen
    stowage plan /usr/share/stowage/examples/cluster.json.gz -o prometheus | grep "^stowage_nodes 24$"'
}

on_arm() {
  new_system cross
  # shellcheck disable=SC2016
  inside cross 'dpkg --add-architecture arm64 && apt-get -qq update
    apt-get -qq install --no-install-recommends cmake make g++-aarch64-linux-gnu qemu-user python3 python3-msgpack \
      python3-yaml {libcurl4-openssl,libmicrohttpd,libmsgpack,libre2,libsimdjson,libxxhash,libyaml,zlib1g}-dev:arm64 >/dev/null
    CC=aarch64-linux-gnu-gcc CXX=aarch64-linux-gnu-g++ cmake -S . -B build --log-level=WARNING -DSTOWAGE_WERROR=ON \
      -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64 -DCMAKE_CROSSCOMPILING_EMULATOR=qemu-aarch64
    cmake --build build --parallel "$(nproc)" >/dev/null
    printf "#!/bin/sh\nexec qemu-aarch64 %s \"\$@\"\n" "$PWD/build/stowage" >/usr/bin/stowage && chmod +x /usr/bin/stowage
    python3 tests/conform.py run --stowage /usr/bin/stowage tests/conformance/*.jsonl.gz tests/regressions/*.yaml'
}

install_packages debootstrap git
(($#)) || set -- "${checks[@]}"
for check; do
  [[ " ${checks[*]} " == *" $check "* ]] || { echo "usage: $0 [CHECK...], of: ${checks[*]}" >&2 && exit 2; }
  "$check"
  echo "== $check passed, at $SECONDS s"
done
