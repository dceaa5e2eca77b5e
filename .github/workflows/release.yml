name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  tests:
    uses: ./.github/workflows/tests.yml

  validate:
    uses: ./.github/workflows/validate.yml

  release:
    needs: [tests, validate]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Check that the tag is the manifest's version
        run: test "$GITHUB_REF_NAME" = "v$(jq -r .version custom_components/hearthwise/manifest.json)"
      - name: Pack the integration
        run: git archive --output hearthwise.zip HEAD:custom_components/hearthwise
      - name: Publish
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" hearthwise.zip --verify-tag --generate-notes
