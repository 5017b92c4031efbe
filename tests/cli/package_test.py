"""What is installed and packaged works away from the build and the checkout."""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from support import EXAMPLES, SANITIZED, STOWAGE, run

BUILD = Path(STOWAGE).parent
CLUSTER = EXAMPLES / "cluster.json.gz"
API = """stw_add_feed stw_begin_reply stw_connect stw_create stw_destroy stw_empty_feed stw_error stw_execute
    stw_feed_bytes stw_feed_file stw_free stw_listen_for_metrics stw_parse_arguments stw_run stw_set stw_set_warnings
    stw_take_reply stw_version stw_word_refusal""".split()
CONSUMER = """cmake_minimum_required(VERSION 3.18)
project(consumer C)
find_package(stowage 1.0 REQUIRED)
foreach(library stowage static)
  add_executable(with_${library} embed.c)
  target_link_libraries(with_${library} PRIVATE stowage::${library})
endforeach()
"""


def output_of(*command, **variables):
    process = subprocess.run(command, env={**os.environ, **variables}, capture_output=True, text=True, check=False)
    if process.returncode:
        raise AssertionError(f"{command}: exit status {process.returncode}\n{process.stdout}{process.stderr}")
    return process.stdout


def needing(tool):
    return unittest.skipUnless(shutil.which(tool) or os.environ.get("STOWAGE_REQUIRE_ALL"), f"{tool} is missing")


class PackageTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        output_of("cmake", "--install", BUILD, "--prefix", cls.folder / "first")
        cls.prefix = (cls.folder / "first").rename(cls.folder / "moved")
        cls.libraries = next(cls.prefix.rglob("libstowage.so.1")).parent
        cls.examples = cls.prefix / "share" / "stowage" / "examples"
        cls.plan = run("plan", "-o", "json", CLUSTER).stdout.decode()

    def flags(self, *options):
        return output_of("pkg-config", *options, "stowage", PKG_CONFIG_PATH=self.libraries / "pkgconfig").split()

    def pack(self, generator, pattern):
        output_of("cpack", "--config", BUILD / "CPackConfig.cmake", "-G", generator, "-B", self.folder / generator)
        return next((self.folder / generator).glob(pattern))

    def test_the_installed_program_plans(self):
        self.assertEqual(output_of(self.prefix / "bin" / "stowage", "plan", "-o", "json", CLUSTER), self.plan)
        self.assertRegex(output_of(self.prefix / "bin" / "kubectl-stowage", "--version"), "^stowage ")

    def test_the_libraries_export_the_api_and_nothing_else(self):
        for library, which in ("libstowage.so", "--dynamic"), ("libstowage.a", "--extern-only"):
            symbols = output_of("nm", which, "--defined-only", self.libraries / library)
            self.assertEqual(sorted(re.findall(r"^\w+ \w (\S+)$", symbols, re.M)), API)
        self.assertRegex(output_of("objdump", "-p", self.libraries / "libstowage.so"), r"SONAME +libstowage\.so\.1\n")

    def test_the_library_cannot_print_or_exit(self):
        used = set(re.findall(r"U (\w+)", output_of("nm", "--dynamic", self.libraries / "libstowage.so")))
        self.assertIn("calloc", used)
        self.assertEqual(used & set("abort exit _exit perror printf puts stderr stdout __assert_fail".split()), set())

    def test_embed_c_builds_with_pkg_config(self):
        static = [flag.replace("-lstowage", "-l:libstowage.a") for flag in self.flags("--libs", "--static")]
        for libraries in self.flags("--libs"), static:
            program = self.folder / "embed"
            output_of("cc", self.examples / "embed.c", *self.flags("--cflags"), *libraries, "-o", program)
            self.assertEqual(output_of(program, CLUSTER), self.plan)

    def test_embed_c_builds_with_the_cmake_package(self):
        project = self.folder / "consumer"
        project.mkdir()
        (project / "CMakeLists.txt").write_text(CONSUMER)
        shutil.copy(self.examples / "embed.c", project)
        output_of("cmake", "-S", project, "-B", project, f"-DCMAKE_PREFIX_PATH={self.prefix}")
        output_of("cmake", "--build", project)
        for program in "with_stowage", "with_static":
            self.assertEqual(output_of(project / program, CLUSTER), self.plan)

    def test_embed_py_plans_through_ctypes(self):
        plan = output_of(sys.executable, self.examples / "embed.py", CLUSTER, LD_LIBRARY_PATH=self.libraries)
        self.assertEqual(json.loads(plan), json.loads(self.plan))

    @needing("groff")
    def test_the_man_page_has_every_flag_and_no_fault(self):
        page = self.prefix / "share" / "man" / "man1" / "stowage.1"
        process = subprocess.run(["groff", "-man", "-ww", "-Tascii", "-P-cbou", page], capture_output=True, check=True)
        self.assertEqual(process.stderr, b"")
        for command in "plan", "fit", "verify", "watch", "capacity":
            flags = set(re.findall(rb"--[a-z-]+", run(command, "--help").stdout))
            self.assertLessEqual(flags, set(re.findall(rb"--[a-z-]+", process.stdout)))

    def test_bash_completes_commands_flags_and_choices(self):
        script = 'source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _stowage; echo "${COMPREPLY[*]}"'
        completion = self.prefix / "share" / "bash-completion" / "completions" / "stowage"
        cases = {
            "p": "plan pack",
            "drain --re": "--replace --release-namespace --requests",
            "plan --rep": "",
            "plan -o j": "json",
            "drain --rules = k": "kubectl",
            "drain --rules =": "autoscaler kubectl",
        }
        for typed, expected in cases.items():
            self.assertEqual(output_of("bash", "-c", script, completion, "stowage", *typed.split()).strip(), expected)

    @needing("zsh")
    def test_zsh_completes_commands_flags_and_choices(self):
        script = r"""zmodload zsh/zpty; zpty shell zsh -f -i
            zpty -w shell "fpath=($0 \$fpath); autoload compinit; compinit -u -D; stowage() { echo \"<\$*>\" }"
            zpty -w shell $'stowage dr\t--repl\t--rul\tk\t-o j\t'
            zpty -r shell line '*<d*>*'; zpty -d shell; print -r -- $line"""
        shown = output_of("timeout", "60", "zsh", "-c", script, self.prefix / "share" / "zsh" / "site-functions")
        self.assertIn("<drain --replace --rules=kubectl -o json>", shown)

    def test_the_tarball_brings_every_library_but_the_c_library(self):
        shutil.unpack_archive(self.pack("TGZ", "*.tar.gz"), self.folder / "bastion")
        top = next((self.folder / "bastion").iterdir())
        self.assertEqual(output_of(top / "bin" / "stowage", "plan", "-o", "json", CLUSTER), self.plan)
        for file in *(top / "bin").iterdir(), next(top.rglob("libstowage.so.1")):
            found = re.findall(r"(\S+)\.so\S* => (\S+)", output_of("ldd", file))
            of_host = {name for name, path in found if not path.startswith(str(top))}
            self.assertEqual(of_host - {"libresolv"}, {"libc", "libm"})
            self.assertEqual("libcurl" in dict(found), file.name == "kubectl-stowage")

    @needing("dpkg-shlibdeps")
    def test_the_debian_package_depends_on_the_libraries_and_holds_none_of_them(self):
        package = self.pack("DEB", "*.deb")
        for library in "libc6", "libcurl", "libre2", "libsimdjson", "libyaml", "zlib1g":
            self.assertIn(library, output_of("dpkg-deb", "--field", package, "Depends"))
        contents = output_of("dpkg-deb", "--contents", package)
        self.assertIn("./usr/bin/kubectl-stowage\n", contents)
        self.assertNotIn("simdjson", contents)


if __name__ == "__main__":
    if SANITIZED:
        print("skipped: a sanitized build is not for installing")
        sys.exit(77)
    unittest.main()
