"""Installs real servers and clients from their registries, and gives the commands that run them."""

import atexit
import functools
import hashlib
import os
import shutil
import subprocess
import sys
import threading
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent.parent
REAL = ROOT / "fixtures" / "real"
CACHE = ROOT / ".cache"
DRIVERS = ROOT / "drivers"
GO_MODULES = {"go-sdk": "github.com/modelcontextprotocol/go-sdk", "mcp-go": "github.com/mark3labs/mcp-go"}
INSTALLING = threading.Lock()
NPM_CI = ["npm", "ci", "--ignore-scripts", "--no-audit", "--no-fund"]


class MissingToolchain(Exception):
    pass


def install(name: str, recipe: list[list[str]], inputs: list[Path], cwd: Path = REAL) -> None:
    """Runs the recipe unless it has succeeded before with the same inputs."""
    stamp = CACHE / "stamps" / name
    digest = hashlib.sha256(repr(recipe).encode() + b"".join(path.read_bytes() for path in inputs)).hexdigest()
    with INSTALLING:
        if stamp.exists() and stamp.read_text() == digest:
            return
        for command in recipe:
            if shutil.which(command[0]) is None:
                raise MissingToolchain(command[0])
            subprocess.run(command, cwd=cwd, check=True, stdout=sys.stderr, stdin=subprocess.DEVNULL)
        stamp.parent.mkdir(parents=True, exist_ok=True)
        stamp.write_text(digest)


@functools.cache
def jar() -> str:
    """A copy of the jar, so that a rebuild does not disturb a long count."""
    subprocess.run([ROOT / "scripts" / "mcprace", "--version"], check=True, stdout=subprocess.DEVNULL)
    CACHE.mkdir(exist_ok=True)
    copy = CACHE / f"mcprace-{os.getpid()}.jar"
    atexit.register(copy.unlink)
    return str(shutil.copy(ROOT / "suites/cli/target/mcprace.jar", copy))


def java(*arguments: str) -> list[str]:
    return ["java", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", *arguments]


def java_sdk_server(version: str, main: str = "JavaSdkServer") -> list[str]:
    folder = CACHE / "java-sdk" / version
    sources = sorted({REAL / "java-sdk" / f"{name}.java" for name in ("JavaSdkServer", main)})
    fetch = ["mvn", "-B", "-q", "dependency:copy-dependencies", f"-Dsdk.version={version}", f"-DoutputDirectory={folder}"]
    compile_it = [
        "javac",
        "-Xlint:all,-deprecation,-classfile",
        "-Werror",
        "-proc:none",
        "-cp",
        f"{folder}/*",
        "-d",
        str(folder),
        *map(str, sources),
    ]
    install(f"{main}-{version}", [fetch, compile_it], sources, REAL / "java-sdk")
    return ["java", "-XX:+UseSerialGC", "-cp", f"{folder}{os.pathsep}{folder}/*", main]


def java_sdk_class_path(version: str) -> str:
    """The Java driver, with the SDK's jars at this version."""
    module = DRIVERS / "java"
    recipe = [["mvn", "-B", "-q", "package", f"-Dsdk.version={version}", f"-Ddriver.directory={CACHE}/java-driver"]]
    install(f"java-driver-{version}", recipe, [module / "pom.xml", *module.glob("src/**/*.java")], module)
    return f"{CACHE}/java-driver/{version}/*"


def go_server(kind: str, version: str) -> list[str]:
    folder = CACHE / kind / version
    folder.mkdir(parents=True, exist_ok=True)
    source = Path(shutil.copy(REAL / kind / "main.go", folder))
    (folder / "go.mod").write_text(f"module server\ngo 1.25\nrequire {GO_MODULES[kind]} {version}\n")
    recipe = [["go", "mod", "tidy"], ["go", "vet"], ["go", "build", "-race", "-o", "server"]]
    install(f"{kind}-{version}", recipe, [source], folder)
    return [str(folder / "server")]


def rust_server() -> list[str]:
    crate = REAL / "rust-sdk"
    recipe = [["cargo", "build", "--quiet", "--target-dir", str(CACHE / "rust-sdk")]]
    install("rust-sdk", recipe, [crate / "Cargo.toml", crate / "src/main.rs"], crate)
    return [str(CACHE / "rust-sdk/debug/server")]


def python_command(python: str, wanted: str) -> str:
    """From "PACKAGE==VERSION,...", with ":COMMAND" after it for one of their commands in place of Python itself."""
    packages, _, command = wanted.partition(":")
    folder = CACHE / "python" / packages.replace("==", "-")
    create = [sys.executable if python == "python" else python, "-m", "venv", str(folder)]
    install(packages, [create, [str(folder / "bin/python"), "-m", "pip", "-q", "install", *packages.split(",")]], [])
    return str(folder / "bin" / (command or "python"))


def npm_command(wanted: str) -> list[str]:
    """From "PACKAGE@VERSION,...:COMMAND", and ":DEPENDENCY" for each native one, whose install script may run."""
    package, command, *native = wanted.split(":")
    name = package.strip("@").replace("/", "-")
    folder = CACHE / "npm" / name
    builds = [["npm", "rebuild", "--prefix", str(folder), dependency] for dependency in native]
    install(name, [["npm", "install", "--prefix", str(folder), *NPM_CI[2:], *package.split(",")], *builds], [])
    return ["node", str(folder / "node_modules/.bin" / command)]


def crate_command(name: str, version: str) -> str:
    folder = CACHE / "crates" / f"{name}-{version}"
    recipe = [["cargo", "install", "--quiet", "--locked", "--debug", "--root", str(folder), name, "--version", version]]
    install(folder.name, recipe, [])
    return str(folder / "bin" / name)


def start_in_repository() -> str:
    """Settings that put a git repository with one commit into each {dir}."""
    folder = CACHE / "repository"
    (folder / "start").mkdir(parents=True, exist_ok=True)
    (folder / "start/notes.txt").write_text("one\n")
    (folder / "mcprace.yaml").write_text("start-folder: start\n")
    author = [["git", "config", "user.name", "mcprace"], ["git", "config", "user.email", "mcprace@example.invalid"]]
    recipe = [["git", "init", "-q", "--template="], *author, ["git", "add", "."], ["git", "commit", "-qm", "Start"]]
    install("repository", recipe, [], folder / "start")
    return str(folder / "mcprace.yaml")


def released_jar(commit: str) -> str:
    folder = CACHE / "releases" / commit
    folder.mkdir(parents=True, exist_ok=True)
    build = ["mvn", "-B", "-q", "-pl", "suites/cli", "-am", "-Dmaven.test.skip=true", "package"]
    recipe = [["git", "-C", str(ROOT), "archive", "-o", str(folder / "source.tar"), commit], ["tar", "xf", "source.tar"]]
    install(f"release-{commit}", [*recipe, build], [], folder)
    return str(folder / "suites/cli/target/mcprace.jar")


@functools.cache
def expand(word: str) -> list[str]:
    """Turns an @word of a row into a path or a command, installing what it needs."""
    kind, _, version = word.partition(":")
    if word == "@fixture":
        return java("-cp", jar(), "dev.mcprace.fixtures.FixtureServer")
    if word == "@fixture-client":
        return java("-cp", jar(), "dev.mcprace.fixtures.FixtureDriver")
    if word.startswith(("@npm", "@real")) and word.endswith(".js"):
        install("npm", [NPM_CI], [REAL / "package-lock.json"])
    if word.startswith("@examples/stock"):
        recipe = [["npm", "install", "--no-package-lock", *NPM_CI[2:]]]
        install("npm-stock", recipe, [ROOT / "examples/stock/package.json"], ROOT / "examples/stock")
    if word.startswith("@drivers/typescript"):
        install("npm-drivers", [NPM_CI], [DRIVERS / "typescript/package-lock.json"], DRIVERS / "typescript")
    if kind == "@java-driver":
        return java("-cp", java_sdk_class_path(version), "dev.mcprace.driver.JavaDriver")
    if kind == "@java-sdk-jars":
        return [java_sdk_server(version)[-2]]
    if word == "@go-driver":
        recipe = [["go", "vet"], ["go", "build", "-o", str(CACHE / "go-driver")]]
        install("go-driver", recipe, [DRIVERS / "go/main.go", DRIVERS / "go/go.mod"], DRIVERS / "go")
        return [str(CACHE / "go-driver")]
    if kind.startswith("@python"):
        return [python_command(kind[1:], version)]
    if word == "@start-in-repository":
        return [start_in_repository()]
    if kind == "@node":
        return npm_command(version)
    if kind == "@crate":
        return [crate_command(*version.split("=="))]
    if kind == "@java-sdk":
        return java_sdk_server(version)
    if kind == "@java-sdk-modern":
        return java_sdk_server(version, "ModernJavaSdkServer")
    if kind[1:] in GO_MODULES:
        return go_server(kind[1:], version)
    if word == "@rust-sdk":
        return rust_server()
    word = word.replace("@real", str(REAL)).replace("@examples", str(ROOT / "examples")).replace("@drivers", str(DRIVERS))
    return [word.replace("@npm", str(REAL / "node_modules"))]


if __name__ == "__main__":
    print(*expand(sys.argv[1]), sep="\n")
