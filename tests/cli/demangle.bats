#!/usr/bin/env bats

load helper

RECORD='{"function":"_Z1fi", "kind":"new","n":1e3,"deep":[{"x":{"function":"g"}}]}'

# many N: a stream of N distinct names, more than a pipe holds.
many() {
  seq "$1" | sed 's/.*/{"kind":"k","function":"name_number_&"}/'
}

@test "demangled goes beside each function, and the rest keeps its bytes" {
  demangle <<<"$RECORD" | prints \
    '{"function":"_Z1fi","demangled":"f(int)", "kind":"new","n":1e3,"deep":[{"x":{"function":"g","demangled":"g"}}]}'
}

@test "a second run changes nothing, unless it asks for a style or demangler" {
  demangle --style no-params <<<"$RECORD" | jq -cS . >once
  demangle once | cmp - once
  demangle --style full once | jq -r .demangled | prints 'f(int)'
  demangle --demangler 'sed s/^/X/' once | jq -r .demangled | prints X_Z1fi
  jq -c '.demangled = null' once | demangle | jq -r .demangled | prints 'f(int)'
}

@test "merge keeps readable names, which are no part of an identity" {
  ingest "$DATA/sample/lines.prof" >plain
  demangle plain | merge - plain | cmp - <(merge plain plain | demangle)
}

@test "--text prints what llvm-cxxfilt prints" {
  # llvm-cxxfilt leaves generic lambdas mangled.
  llvm-nm "$(llvm-config --libdir)/libLLVMSupport.a" 2>/dev/null | grep -vE '[$]_[0-9]+clI' >listing
  printf 'at _Z1fv.cold+0x1 (__Z1gi), ._Z1hv __imp__Z1iv x_Z1fv _Z1fv. why?\r\n\xff\n_Z1fv' >>listing
  for threads in 1 3; do
    demangle --text -j "$threads" listing | cmp - <(llvm-cxxfilt <listing)
  done
  demangle --text --style no-params listing | cmp - <(llvm-cxxfilt -p <listing)
}

@test "--text finds the other schemes too" {
  demangle --text <<<'<?step@@YAHH@Z>, _RNvC3app4step?' | prints '<int __cdecl step(int)>, app::step?'
}

@test "--text answers a line before the next one comes" {
  mkfifo questions answers
  demangle --text <questions >answers &
  exec 5>questions 6<answers
  echo _Z1fv >&5
  read -r -t 20 answer <&6
  exec 5>&-
  [ "$answer" = 'f()' ]
}

@test "--names gives names back and counts the rest" {
  printf '%s\n' '{"kind":"k","guid":"14740650423002898831"}' '{"kind":"k","guid":"77"}' >hashed
  echo f >list
  echo '0000000000001139 t f.llvm.5' >listing
  echo '{"kind":"k","calls":[{"function":"f"}]}' | intern >stream
  for names in list listing stream; do
    warns '1 GUID named, 1 unresolved' demangle --names "$names" hashed |
      prints '{"kind":"k","guid":"14740650423002898831","function":"f","demangled":"f"}\n{"kind":"k","guid":"77"}'
  done
}

@test "an MD5 profile gets all its names back" {
  profdata --use-md5 "$DATA/sample/lines.prof" -o hashed
  ingest hashed | demangle --names <(ingest "$DATA/sample/lines.prof") | emit --format text |
    cmp - "$DATA/sample/lines.prof"
}

@test "an outside demangler may buffer, and sees each name once" {
  many 30000 >stream
  demangle --demangler 'tee asked | sed s/^/X/' stream stream |
    jq -s 'map(select(.demangled == "X" + .function)) | length' | prints 60000
  wc -l <asked | prints 30000
  demangle --text --demangler 'sed s/^/X/' <<<"in \$s3appF and _Z1fv" | prints "in X\$s3appF and X_Z1fv"
}

@test "names reach an outside demangler as data, and a line break shifts nothing" {
  jq -cn '{kind: "k", function: ("$(touch hit)", "a\nb", "c")}' | demangle --demangler 'sed s/^/X/' |
    jq -sc 'map(.demangled)' | prints "[\"X\$(touch hit)\",\"a\\\\nb\",\"Xc\"]"
  [ ! -e hit ]
}

@test "an outside demangler that misbehaves is an error" {
  many 30000 >stream
  fails 1 'could not be started' demangle --demangler ./missing stream
  fails 1 'answered only 0 of 30000 lines' demangle --demangler true stream
  fails 1 'answered only 29999 of 30000 lines' demangle --demangler 'sed 1d' stream
  fails 1 'more than the 30000 lines asked' demangle --demangler 'sed 1p' stream
  fails 1 'more than the 30000 lines asked' demangle --demangler yes stream
  fails 1 'exited with status 7' demangle --demangler 'cat; exit 7' stream -o out
  [ ! -e out ]
}

@test "no child outlives us" {
  # The reader of the FIFO ends only when the last process that holds it open has gone.
  mkfifo held
  timeout 20 cat held &
  demangle --demangler 'exec 7>held; sleep 60 & cat' <<<"$RECORD" | grep demangled
  wait $!

  demangle --demangler 'exec 7>held; sleep 60 | sleep 60' <<<"$RECORD" &
  exec 5<held
  kill -KILL $!
  timeout 20 cat <&5
}

@test "a name that explodes stays mangled, and the run goes on" {
  name=_Z1f1PIiiE
  for i in {0..9} {A..Z}; do name+=S_IS${i}_S${i}_E; done
  printf '%s\n' "$name" _Z1gv >names
  warns 'stays mangled' demangle --text names | prints "$name\ng()"
}

@test "the call operator of a generic lambda is demangled" {
  # shellcheck disable=SC2016
  printf '%s\n' '_ZZ4scanPcENK3$_1clIlEEDaT_' '_ZZ3sumIiEvvENK3$_0clIdJcEEEDaRT_DpT0_' '_ZZ1fvEs_0' '_ZZ1fiEd_NKUlvE_clEv' |
    demangle --text | prints "auto scan(char*)::\$_1::operator()<long>(long) const
auto void sum<int>()::\$_0::operator()<double, char>(double&, char) const
f()::string literal
f(int)::'lambda'()::operator()() const"
}

@test "a name with any suffix names the MD5 of its function, but a parallel region does not" {
  printf 'run:1:1\n 1: 1\n' | merge --sample --use-md5 | ingest >hashed
  for name in run.{isra.0,lto_priv.3.cold,localalias,7,novel,novel.2} _run.llvm.9; do
    demangle --names <(echo "$name") hashed | jq -r .function | prints run
  done
  demangle --names <(printf 'run.omp_outlined\nrun._omp_fn.0\n') hashed | jq -r .function | prints null
}

@test "a legacy Rust name keeps its meaning under any suffix" {
  for suffix in .12 .cold.1 .novel .isra.0.7; do
    echo "_ZN4core16Cell\$LT\$a..B\$GT\$3get17h0123456789abcdefE$suffix" | demangle --text |
      prints "core::Cell<a::B>::get ($suffix)"
  done
}
