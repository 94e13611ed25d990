# Publishes a release when a version's tag is pushed. docs/development/releasing.md has the settings that it needs.
name: release
on:
  push:
    tags: ["v[0-9]*"]
permissions:
  contents: read
env:
  # Where the image and the chart go, such as registry.example.com/team.
  REPOSITORY: ${{ vars.RELEASE_REPOSITORY }}

jobs:
  test:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
        with: {persist-credentials: false}
      - name: Check the tag and the settings
        run: |
          : "${REPOSITORY:?set the variable RELEASE_REPOSITORY in the settings of this repository}"
          scripts/release check "$GITHUB_REF_NAME"
      - uses: graalvm/setup-graalvm@v1
        with: {distribution: graalvm-community, java-version: "25.0.2"}
      - uses: mamba-org/setup-micromamba@v3
      # Without root, the tests of the image on a real kubelet would be skipped.
      - run: sudo --preserve-env=JAVA_HOME,GRAALVM_HOME env "PATH=$PATH" .ci/run

  build:
    needs: test
    strategy:
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm, macos-15]
    # GraalVM builds only for the platform that it runs on.
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v5
        with: {persist-credentials: false}
      - uses: graalvm/setup-graalvm@v1
        with: {distribution: graalvm-community, java-version: "25.0.2"}
      - run: scripts/release archive
      - run: scripts/release image
        if: runner.os == 'Linux'
      - uses: actions/upload-artifact@v6
        with:
          name: ${{ matrix.runner }}
          path: target/release
          if-no-files-found: error

  publish:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
        with: {persist-credentials: false}
      - uses: actions/download-artifact@v7
        with: {path: target/release, merge-multiple: true}
      - uses: mamba-org/setup-micromamba@v3
      - run: scripts/release chart "$REPOSITORY"
      - run: scripts/release checksums
      - run: scripts/release push "$REPOSITORY"
        env:
          REGISTRY_USERNAME: ${{ secrets.REGISTRY_USERNAME }}
          REGISTRY_PASSWORD: ${{ secrets.REGISTRY_PASSWORD }}
      - name: Attach the files to a release
        run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes target/release/rolecall-* target/release/SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
