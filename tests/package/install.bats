#!/usr/bin/env bats
# make check-package: the main job, outside the checkout, from each way to get profpipe.

load ../cli/helper

in_checkout() {
  env -u MAKEFLAGS make --silent -C "$ROOT" "$@"
}

# works PREFIX: only its launcher is on the PATH, and no program there needs LLVM or Boost.
works() {
  cp -r "$DATA/demo" .
  (
    cd demo || exit
    PATH=$1/bin:${LLVM_BIN:-/usr/lib/llvm-22/bin}:/usr/bin:/bin
    profpipe merge --text "$DATA/fleet" | cmp - <(profdata --text "$DATA/fleet")
    ./record-fleet
    env -u MAKEFLAGS make --silent PROFPIPE_MK="$1/share/profpipe/profpipe.mk"
    ./app
    [ -s pgo/report/samples.html ]
    "$1/share/profpipe/opt-viewer" app.opt.yaml -o viewed
    "$1/share/profpipe/llvm-profdata" merge -sparse "$DATA/instr/coverage-v8.profraw" -o old.profdata
    llvm-profdata-14 show old.profdata
    ldd "$1"/libexec/profpipe/* | awk '/libLLVM|libboost/' | cmp - /dev/null
  )
  find "$1/bin" -type f -printf '%f\n' | prints profpipe
  grep -c '^======== ' "$1/share/doc/profpipe/NOTICES" | prints 4
  grep -F 'Permission is hereby granted' "$1/share/doc/profpipe/NOTICES"
  ls "$1"/share/man/man1/profpipe-merge.1* "$1"/share/man/man7/profpipe.7*
}

@test "install honours DESTDIR and PREFIX, and uninstall leaves no file" {
  in_checkout install DESTDIR="$PWD/stage" PREFIX=/opt/pgo
  works "$PWD/stage/opt/pgo"
  in_checkout uninstall DESTDIR="$PWD/stage" PREFIX=/opt/pgo
  find stage ! -type d | cmp - /dev/null
}

@test "the tarball works wherever it is unpacked" {
  in_checkout dist DIST="$PWD/out"
  tar -xf out/profpipe-*.tar.gz
  works "$PWD"/profpipe-*
}

@test "the Debian package depends on no LLVM" {
  in_checkout deb DIST="$PWD/out"
  dpkg-deb --field out/*.deb Depends | grep libzstd | grep -viE 'llvm|boost'
  dpkg-deb --extract out/*.deb root
  works "$PWD/root/usr"
}

@test "a clone has all that a build needs" {
  git -C "$ROOT" rev-parse HEAD || skip 'this copy is no git checkout'
  git clone --quiet "file://$ROOT" clone
  # To save a whole build, the clone borrows the checkout's objects. It must have every header that
  # they were compiled from, a missing source fails the link, and the assets are embedded anew.
  mkdir -p clone/.build/release
  cp -r "$ROOT"/.build/release/{lib,src} clone/.build/release
  (
    cd clone || exit
    find lib src -name '*.cpp' | sed 's|\(.*\)cpp|.build/release/\1d|' | xargs sed -n 's/^\(.*\.h\):$/\1/p' |
      sort -u | xargs stat --format=%n >/dev/null
  )
  rm clone/.build/release/lib/site/assets.o
  env -u MAKEFLAGS make --silent -C clone --jobs="$(nproc)" install PREFIX="$PWD/prefix"
  rm -rf clone
  works "$PWD/prefix"
}
