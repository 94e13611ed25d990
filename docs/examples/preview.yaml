# A GitHub Actions workflow that checks, tests and previews each pull request that changes the rules.
# In the cluster it needs manifests/preview/rbac.yaml. In the cloud it needs the right to read the whole fleet, which
# docs/aws.md, docs/azure.md and docs/gce.md give, and here also eks:DescribeCluster.
name: rolecall
on:
  pull_request:
    paths: [rolecall.yaml, rolecall.cases.yaml]
permissions: {contents: read, id-token: write}
jobs:
  preview:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: aws-actions/configure-aws-credentials@v6
        with:
          role-to-assume: arn:aws:iam::123456789012:role/rolecall-preview
          aws-region: us-east-1
      - run: aws eks update-kubeconfig --name shop
      - name: Take the command out of the image that the cluster runs
        run: |
          docker cp "$(docker create registry.example.com/rolecall:0.2.0):/opt/rolecall" "$RUNNER_TEMP"
          echo "$RUNNER_TEMP/rolecall/bin" >>"$GITHUB_PATH"
      - name: Check, test and preview
        run: |
          set -o pipefail
          rolecall check --strict --config rolecall.yaml
          rolecall test --config rolecall.yaml rolecall.cases.yaml
          rolecall plan --all --config rolecall.yaml | sed 's/^/    /' | tee -a "$GITHUB_STEP_SUMMARY"
