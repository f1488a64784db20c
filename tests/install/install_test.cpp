// The product as it reaches people: installed, packaged, and as part of their builds.
#include "tests/command/shell.hpp"

namespace bitsieve::test {
namespace {

using testing::HasSubstr;

class Installed : public Shell {
 protected:
  void SetUp() override {
    setenv("SOURCE", BITSIEVE_SOURCE_DIR, 1);
    setenv("BUILD", BITSIEVE_BUILD_DIR, 1);
    setenv("CXX", BITSIEVE_COMPILER, 1);

    setenv("CMAKE_GENERATOR", "Ninja", 1);
    unsetenv("CXXFLAGS");
  }

  /// Shows what a script printed only if it fails.
  void set_up(const std::string& script) const {
    const Outcome outcome = run(script);
    ASSERT_EQ(outcome.status, 0) << outcome.out << outcome.err;
  }
  void install() const { set_up(R"(cmake --install "$BUILD" --prefix first; mv first usr)"); }
  void build_consumer(const std::string& options) const {
    set_up(R"(cp "$SOURCE"/tests/install/consumer/CMakeLists.txt "$SOURCE"/docs/examples/tour.cpp .
              cmake -B out -DCMAKE_EXPORT_COMPILE_COMMANDS=ON )" +
           options + "; cmake --build out");
    EXPECT_THAT(printed("out/tour; cat both.txt"), testing::EndsWith("3\n9\n"));
    EXPECT_THAT(printed(R"(grep '"command".*tour.cpp' out/compile_commands.json)"),
                testing::Not(testing::ContainsRegex(" -(W|f|m|O)")));
  }
};

TEST_F(Installed, IsFoundByCMakeAndPkgConfigWhereverItIsMoved) {
  install();
  build_consumer("-DCMAKE_PREFIX_PATH=$PWD/usr");
  EXPECT_THAT(printed(R"sh(lib=$(dirname "$(find "$PWD/usr" -name 'libbitsieve.*' | head -1)")
      "$CXX" -std=c++23 tour.cpp $(PKG_CONFIG_PATH=$lib/pkgconfig pkg-config --cflags --libs bitsieve) -Wl,-rpath,"$lib" $LDFLAGS -o plain
      ./plain)sh"),
              HasSubstr("in both: 2"));
  EXPECT_EQ(printed("seq 3 | usr/bin/bitsieve intersect - <(seq 2 9)"), "2\n3\n");
}

TEST_F(Installed, HasAManPageWithEveryOption) {
  install();
  const std::string page = printed("groff -man -ww -Tascii -P-cbou -rLL=400n usr/share/man/man1/bitsieve.1");
  EXPECT_THAT(page, HasSubstr("bitsieve drop customers.csv optout.txt --left-field email"));
  folder.write("page", page);
  EXPECT_EQ(
      printed(
          R"sh(for c in count 'bloom '{build,check,plan}; do bitsieve $c --help; done | grep -oE -- '--[a-z-]+' | sort -u |
                       while read -r option; do grep -qF -e "$option" page || echo "$option"; done)sh"),
      "");
}

TEST_F(Installed, CompletesInThreeShells) {
  install();
  EXPECT_EQ(printed(R"sh(. usr/share/bash-completion/completions/bitsieve
      try() { COMP_WORDS=(bitsieve "$@"); COMP_CWORD=$#; COMPREPLY=(); _bitsieve bitsieve "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[*]}"; }
      try in; try bloom ch; try count a --top; try union --top; try bloom build --kind pa; try -t i)sh"),
            "intersect\ncheck\n--top\n\nparquet\nint ipv4\n");
  EXPECT_EQ(printed(R"sh(for line in in 'bloom ch' 'count --per' 'union --per' 'bloom build --kind pa'; do
        HOME=$PWD fish --no-config -c "source usr/share/fish/vendor_completions.d/bitsieve.fish; complete -C 'bitsieve $line'" | cut -f1
      done)sh"),
            "intersect\ncheck\n--per-file\nparquet\n");
  // zsh completes only in a terminal.
  folder.write("session", R"sh(zmodload zsh/zpty
      zpty shell zsh -f -i
      zpty -w shell 'fpath=($PWD/usr/share/zsh/site-functions $fpath); autoload compinit; compinit -uD; bitsieve() { print -r -- "$@" >>seen; }'
      zpty -w shell $'bitsieve inter\t'
      zpty -w shell $'bitsieve bloom bui\t--kind pa\t--capa\t5'
      zpty -w shell exit
      zpty -r shell >/dev/null)sh");
  EXPECT_EQ(printed("TERM=xterm zsh -f session || true; cat seen"),
            "intersect\nbloom build --kind parquet --capacity=5\n");
}

// dpkg works under a root of its own, but checks the dependencies against what this system has.
TEST_F(Installed, AsADebianPackage) {
  if (run("command -v dpkg-shlibdeps").status != 0) GTEST_SKIP() << "this system has no dpkg";
  set_up(R"(cpack --config "$BUILD/CPackConfig.cmake" -B .
            mkdir -p root/var/lib/dpkg/{info,updates}
            sed '/^Package: bitsieve$/,/^$/d' /var/lib/dpkg/status >root/var/lib/dpkg/status
            PATH=$PATH:/usr/sbin:/sbin dpkg --root=root --log=log --force-not-root --no-triggers -i bitsieve_*.deb)");
  EXPECT_THAT(printed("dpkg-deb -f bitsieve_*.deb Depends"),
              testing::AllOf(HasSubstr("libtbb12"), HasSubstr("libzstd1")));
  // The C++ library that the package depends on need not be the compiler's.
  const std::string intersect =
      R"sh(LD_PRELOAD=$(dpkg -L "libstdc++6:$(dpkg --print-architecture)" | grep '/libstdc++.so.6.[0-9.]*$') \
           root/usr/bin/bitsieve intersect -t int - <(seq 2 9))sh";
  EXPECT_EQ(printed("seq 3 | " + intersect), "2\n3\n");
  EXPECT_THAT(run("{ seq 900000; echo x; } | " + intersect).err, HasSubstr("900001"));
}

TEST_F(Installed, AsPartOfAnotherBuildFromItsSourceArchive) {
  set_up(R"(cpack --config "$BUILD/CPackSourceConfig.cmake" -B .
            mkdir repository; tar xf bitsieve-*.tar.gz -C repository --strip-components 1; cd repository
            test ! -e build; git init -b main; git add .; git -c user.name=test -c user.email=test@example.org commit -m source)");
  build_consumer(
      "-DBITSIEVE_URL=file://$PWD/repository -DCMAKE_DISABLE_FIND_PACKAGE_nlohmann_json=ON "
      "-DCMAKE_DISABLE_FIND_PACKAGE_GTest=ON");
  EXPECT_EQ(printed("find out/_deps/bitsieve-build -type f -perm -u+x; cmake --install out --prefix usr "
                    ">/dev/null; test ! -e usr"),
            "");
}

}  // namespace
}  // namespace bitsieve::test
