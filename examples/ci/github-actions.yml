# Copy this to .github/workflows/ascsim.yml, and replace `cases` with the folder of your cases.
# Set two repository variables: ASCSIM_REPOSITORY, the git URL of ascsim, and ASCSIM_REF, a tag or commit of it.
name: ascsim
on: [push, pull_request]

permissions:
  contents: read

env:
  ASCSIM_REPOSITORY: ${{ vars.ASCSIM_REPOSITORY }}
  ASCSIM_REF: ${{ vars.ASCSIM_REF }}
  ASCSIM_PYTHON: /opt/golden/bin/python
  DEBIAN_FRONTEND: noninteractive

jobs:
  package:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - id: cache
        uses: actions/cache@v6
        with:
          path: ascsim/build/ascsim_*.deb
          key: ascsim-debian-12-${{ vars.ASCSIM_REF }}
      - if: steps.cache.outputs.cache-hit != 'true'
        run: |
          apt-get update
          apt-get install -y --no-install-recommends ca-certificates git
          git clone "${ASCSIM_REPOSITORY:?}" ascsim
          git -C ascsim checkout "${ASCSIM_REF:?}"
          ascsim/dev package
      - uses: actions/upload-artifact@v7
        with:
          name: ascsim-package
          path: ascsim/build/ascsim_*.deb

  hazards:
    needs: package
    runs-on: ubuntu-latest
    container: debian:12
    permissions:
      actions: read
      contents: read
      security-events: write
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - run: |
          apt-get update
          apt-get install -y --no-install-recommends ca-certificates git
      - uses: actions/checkout@v7
      - uses: actions/download-artifact@v8
        with:
          name: ascsim-package
      # Unit suites need GoogleTest, and golden scripts Python. Add whatever else your scripts import.
      - run: |
          apt-get install -y --no-install-recommends ./ascsim_*.deb libgtest-dev libgmock-dev python3-venv
          python3 -m venv /opt/golden
          /opt/golden/bin/pip install 'numpy<2.4' ml_dtypes
      - run: >-
          ascsim test cases --shard ${{ matrix.shard }}/${{ strategy.job-total }}
          --junit ascsim.xml --sarif ascsim.sarif --html ascsim.html
      - if: ${{ !cancelled() && hashFiles('ascsim.sarif') != '' }}
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: ascsim.sarif
          category: ascsim-${{ matrix.shard }}
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v7
        with:
          name: ascsim-reports-${{ matrix.shard }}
          path: |
            ascsim.xml
            ascsim.sarif
            ascsim.html
            ascsim-out
