name: lle-notebooks
channels:
  - conda-forge
dependencies:
  - python=3.14  # the newest that Binder builds
  - numpy>=2.0.2
  - scipy>=1.14.1
  - matplotlib-base>=3.8.4
  - pandas>=2.2.3
  - pillow>=10.2
  - ipython>=8.23
  - traitlets>=5.14
  - ipywidgets>=8.1
  - jupyterlab>=4.2
  - nbformat>=5.10
  - pip
  - pip:
      - jupyterlab-deck>=0.2
