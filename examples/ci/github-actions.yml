# Copy this to .github/workflows/ascsim.yml, and replace `cases` with the folder of your cases.
# Set two repository variables: ASCSIM_REPOSITORY, the git URL of ascsim, and ASCSIM_REF, a tag or commit of it.
name: ascsim
on: [push, pull_request]

permissions:
  contents: read

env:
  ASCSIM_REPOSITORY: ${{ vars.ASCSIM_REPOSITORY }}
  ASCSIM_REF: ${{ vars.ASCSIM_REF }}
  DEBIAN_FRONTEND: noninteractive

jobs:
  package:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - id: cache
        uses: actions/cache@v4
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
      - uses: actions/upload-artifact@v4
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
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: ascsim-package
      - run: apt-get install -y --no-install-recommends ./ascsim_*.deb
      - run: >-
          ascsim test cases --shard ${{ matrix.shard }}/${{ strategy.job-total }}
          --junit ascsim.xml --sarif ascsim.sarif
      - if: ${{ !cancelled() && hashFiles('ascsim.sarif') != '' }}
        uses: github/codeql-action/upload-sarif@v3
        with:
          sarif_file: ascsim.sarif
          category: ascsim-${{ matrix.shard }}
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: ascsim-reports-${{ matrix.shard }}
          path: |
            ascsim.xml
            ascsim.sarif
            ascsim-out
