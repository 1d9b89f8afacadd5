# Copy this into .gitlab-ci.yml, and replace `cases` with the folder of your cases.
# Set two CI/CD variables: ASCSIM_REPOSITORY, the git URL of ascsim, and ASCSIM_REF, a tag or commit of it.
ascsim-package:
  stage: build
  image: debian:12
  cache:
    key: ascsim-debian-12-$ASCSIM_REF
    paths: [ascsim-package]
  script:
    - |
      if [ ! -d ascsim-package ]; then
        apt-get update
        apt-get install -y --no-install-recommends ca-certificates git
        git clone "${ASCSIM_REPOSITORY:?}" ascsim
        git -C ascsim checkout "${ASCSIM_REF:?}"
        ascsim/dev package
        mkdir ascsim-package
        cp ascsim/build/ascsim_*.deb ascsim-package
      fi
  artifacts:
    paths: [ascsim-package]
    expire_in: 1 day

ascsim-hazards:
  stage: test
  image: debian:12
  needs: [ascsim-package]
  parallel: 4
  variables:
    ASCSIM_PYTHON: /opt/golden/bin/python
    DEBIAN_FRONTEND: noninteractive
  script:
    # Unit suites need GoogleTest, and golden scripts Python. Add whatever else your scripts import.
    - apt-get update
    - >-
      apt-get install -y --no-install-recommends ./ascsim-package/ascsim_*.deb
      ca-certificates libgtest-dev libgmock-dev python3-venv
    - python3 -m venv /opt/golden
    - /opt/golden/bin/pip install 'numpy<2.4' ml_dtypes
    - >-
      ascsim test cases --shard "$CI_NODE_INDEX/$CI_NODE_TOTAL"
      --junit ascsim.xml --sarif ascsim.sarif --html ascsim.html
  artifacts:
    when: always
    paths: [ascsim.sarif, ascsim.html, ascsim-out]
    reports:
      junit: ascsim.xml
