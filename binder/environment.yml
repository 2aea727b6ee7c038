# repo2docker ignores the root environment.yml, and needs an exact "python=".
channels:
  - conda-forge
dependencies:
  - python=3.12
  - pip
  - pip:
      - -c ../constraints.txt
      - -e ..[lab]
      # Binder starts "jupyter notebook", which has to match the pinned JupyterLab.
      - notebook
