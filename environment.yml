name: lle-notebooks
channels:
  - conda-forge
dependencies:
  - python=3.12
  - numpy>=2.1
  - scipy>=1.16
  - matplotlib-base>=3.10
  - pandas>=2.2
  - ipywidgets>=7.7.1
  - jupyterlab>=4.2
  - pip
