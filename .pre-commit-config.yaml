# Every hook runs from the project's own environment, at the locked versions.
repos:
  - repo: local
    hooks:
      - id: ruff
        name: ruff
        entry: uv run ruff check --fix
        language: system
        types: [python]
      - id: format
        name: format
        entry: uv run ruff format
        language: system
        types: [python]
      - id: types
        name: types
        entry: uv run mypy
        language: system
        types: [python]
        pass_filenames: false
      - id: requirements
        name: requirements_dev.txt
        entry: uv export --quiet --locked --no-hashes --no-header --no-annotate --output-file requirements_dev.txt
        language: system
        files: ^uv\.lock$
        pass_filenames: false
