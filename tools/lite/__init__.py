"""Build the lessons to run wholly in the browser, with JupyterLite."""
