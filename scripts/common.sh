# shellcheck shell=bash
# What demo.sh, test.sh and CI share. Source it.

cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit

as_root() {
  if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

update_package_lists() {
  as_root apt-get -qq update || echo "Some package lists could not be fetched; going on with the others." >&2
}

# Installs whatever is missing of the Debian packages that the build needs, and of these further ones. With no apt, the
# configure step says what it lacks.
install_packages() {
  local package missing=()
  command -v apt-get >/dev/null || return 0
  for package in cmake g++ make libcurl4-openssl-dev libmicrohttpd-dev libmsgpack-dev libre2-dev libsimdjson-dev \
    libxxhash-dev libyaml-dev zlib1g-dev "$@"; do
    [[ $(dpkg-query --show --showformat='${db:Status-Status}\n' "$package" 2>/dev/null) =~ (^|$'\n')installed ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  echo "Installing ${missing[*]}"
  update_package_lists
  as_root env DEBIAN_FRONTEND=noninteractive apt-get -qq install --no-install-recommends "${missing[@]}" >/dev/null
}

install_test_packages() {
  install_packages dpkg-dev file jq libcmocka-dev parallel pkg-config python3 python3-jsonschema python3-msgpack \
    python3-yaml
}
