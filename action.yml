name: mcprace
description: Fails the job if an MCP server or client is not safe when calls overlap. Needs a JDK 17 and Maven on the runner.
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
outputs:
  exit-code:
    description: 0 pass, 1 findings, 2 could not run, 3 inconclusive.
    value: ${{ steps.mcprace.outputs.exit-code }}
runs:
  using: composite
  steps:
    - id: mcprace
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        MCPRACE_ARGS: ${{ inputs.args }}
        MCPRACE_COMMAND: ${{ inputs.command }}
        MCPRACE_OUT: ${{ inputs.out }}
      run: '"$GITHUB_ACTION_PATH/packaging/action.sh"'
