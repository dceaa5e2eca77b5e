"""Run the Marketplace's validators, then print the training packages that can be imported.

This is a script for the clean environment: marketplace_check.py HACS_JSON INSTALLED_INTEGRATION
"""

import json
import sys
from importlib.util import find_spec
from pathlib import Path

if __name__ == "__main__":
    from homeassistant.components.marketplace.repositories.integration import (
        _check_loadable_manifest,
        _validated_domain,
    )
    from homeassistant.components.marketplace.utils import validate

    hacs, installed = map(Path, sys.argv[1:])
    for key, value in json.loads(hacs.read_text()).items():
        validate.REPOSITORY_MANIFEST_VALUES[key](value)
    manifest = json.loads((installed / "manifest.json").read_text())
    for key, check in validate.INTEGRATION_MANIFEST_VALUES.items():
        check(manifest[key])
    _check_loadable_manifest(installed, _validated_domain(manifest["domain"]))
    print(
        json.dumps(
            [name for name in ("onnxruntime", "onnx", "jax", "pandas", "hearthwise") if find_spec(name)]
        )
    )
