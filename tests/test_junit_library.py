import shutil

import pytest
from support import ROOT, run


@pytest.fixture(scope="module", autouse=True)
def installed():
    """The same as 'mvn install', without building again."""
    junit = ROOT / "suites/junit/target"
    for pom, file in (
        (ROOT / "pom.xml", ROOT / "pom.xml"),
        (junit / "reduced-pom.xml", next(junit.glob("mcprace-junit-*.jar"))),
    ):
        result = run("mvn", "-B", "-q", "-N", "install:install-file", f"-DpomFile={pom}", f"-Dfile={file}", cwd=ROOT)
        assert result.returncode == 0, result.stdout


@pytest.mark.slow
@pytest.mark.parametrize("version", ["5.10.2", "6.1.3"])
def test_a_separate_project_uses_it_under_its_own_junit(version, tmp_path):
    project = shutil.copytree(ROOT / "examples/junit", tmp_path / "project")
    server = ROOT / "suites/cli/target/mcprace.jar"
    result = run("mvn", "-B", "test", f"-Djunit.version={version}", f"-Dserver.jar={server}", cwd=project)

    assert result.returncode == 0, result.stdout
    assert "Tests run: 2, Failures: 0" in result.stdout
    assert "SLF4J" not in result.stdout
    assert sorted(path.name for path in project.iterdir()) == ["pom.xml", "src", "target"]
