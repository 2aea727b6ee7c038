# conda env create -f environment.yml, or the same with mamba or micromamba
# Then: conda activate tdufe, and python tools/my_lessons.py
name: tdufe
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - pip
  - pip:
      - -c constraints.txt
      - -e .[lab,test]
