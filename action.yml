name: Refit check
description: Fails when the Kubernetes versions that a repository pins have drifted apart.
inputs:
  path:
    description: The folder to check, relative to the workspace.
    default: .
runs:
  using: composite
  steps:
    - name: Build Refit
      shell: bash
      working-directory: ${{ github.action_path }}
      run: npm ci --include=dev --ignore-scripts=false --no-audit --no-fund --loglevel=error
    - name: Check the pins
      shell: bash
      env:
        CHECK_PATH: ${{ inputs.path }}
      run: node "$GITHUB_ACTION_PATH/bin/refit.js" check -- "$CHECK_PATH"
