# Builds the packages on each system, tries them there, and keeps them as artifacts. It publishes nothing.
name: Release
on:
  workflow_dispatch:
  push:
    tags: ["v*"]
permissions:
  contents: read
jobs:
  packages:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with: {distribution: temurin, java-version: "21", cache: maven}
      - uses: actions/setup-python@v5
        with: {python-version: "3.12"}
      - uses: actions/setup-node@v4
        with: {node-version: "22"}
      - run: python scripts/dist
      - name: Each package finds the example's race
        run: |
          python -m pip install dist/*.whl
          npm install --prefix "$RUNNER_TEMP/npm" ./dist/mcprace-*-*-*.tgz
          for program in mcprace "$RUNNER_TEMP/npm/node_modules/.bin/mcprace"; do
            "$program" demo --fail-fast
            code=0
            "$program" run --allow-writes --fail-fast --env 'DATA_DIR={dir}' -- node examples/notes/server.js || code=$?
            test $code = 1
          done
      - name: The image starts
        if: runner.os == 'Linux'
        run: docker build -f packaging/Dockerfile -t mcprace dist && docker run --rm mcprace demo --fail-fast
      - uses: actions/upload-artifact@v4
        with:
          name: mcprace-${{ matrix.os }}
          path: dist
