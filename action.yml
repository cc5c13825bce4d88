name: mcprace
description: Fails the job if an MCP server or client is not safe when calls overlap.
inputs:
  args:
    description: Options and the target, as on the command line. Quotes work; variables are not expanded. Empty, run and fuzz use mcprace.yaml.
    default: ""
  command:
    description: run, fuzz, client, replay or merge.
    default: run
  out:
    description: The folder for the reports.
    default: reports/mcprace
  working-directory:
    description: Where to run.
    default: .
  program:
    description: How to start an installed package, such as "npx mcprace". Empty, a build is cached, which needs a JDK 17, and Maven the first time.
    default: ""
outputs:
  exit-code:
    description: 0 pass, 1 findings, 2 could not run, 3 inconclusive.
    value: ${{ steps.mcprace.outputs.exit-code }}
runs:
  using: composite
  steps:
    - id: source
      if: inputs.program == ''
      shell: bash
      run: '"$GITHUB_ACTION_PATH/packaging/action.sh" key'
    - id: cached
      if: inputs.program == ''
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/${{ steps.source.outputs.key }}/lib/mcprace.jar
        key: ${{ steps.source.outputs.key }}
    - if: inputs.program == '' && steps.cached.outputs.cache-hit != 'true'
      shell: bash
      env:
        MCPRACE_BUILD: ${{ runner.temp }}/${{ steps.source.outputs.key }}
      run: '"$GITHUB_ACTION_PATH/packaging/action.sh" build'
    # Saved before the run, since a job that fails saves nothing at its end.
    - if: inputs.program == '' && steps.cached.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/${{ steps.source.outputs.key }}/lib/mcprace.jar
        key: ${{ steps.source.outputs.key }}
    - id: mcprace
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        MCPRACE_ARGS: ${{ inputs.args }}
        MCPRACE_COMMAND: ${{ inputs.command }}
        MCPRACE_OUT: ${{ inputs.out }}
        MCPRACE_PROGRAM: ${{ inputs.program }}
        MCPRACE_BUILD: ${{ runner.temp }}/${{ steps.source.outputs.key }}
      run: '"$GITHUB_ACTION_PATH/packaging/action.sh"'
