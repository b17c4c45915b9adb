title: Fuzzy c-means image segmentation
author: the fuzzyseg_edu contributors
copyright: "2027"
only_build_toc_files: true
exclude_patterns: [course]
execute:
  # build.py empties the cache first. It is there so that the PDF runs no notebook again.
  execute_notebooks: cache
  timeout: 120
  run_in_temp: true
  stderr_output: error
bibtex_bibfiles: [references.bib]
parse:
  myst_enable_extensions: [amsmath, colon_fence, dollarmath]
html:
  extra_footer: Text under CC BY 4.0; code under the MIT licence.
latex:
  latex_engine: xelatex
  use_jupyterbook_latex: false
  latex_documents:
    targetname: book.tex
sphinx:
  recursive_update: true
  extra_extensions: [sphinx.ext.autodoc, sphinx.ext.napoleon, sphinx_exercise]
  local_extensions:
    api_members: extensions
    downloads: extensions
    print_layout: extensions
    print_outputs: extensions
    print_tables: extensions
    table_cells: extensions
  config:
    nb_execution_raise_on_error: true
    nb_merge_streams: true
    nb_render_markdown_format: myst
    nb_code_prompt_show: Show the code
    nb_code_prompt_hide: Hide the code
    myst_heading_anchors: 3
    math_numfig: true
    numfig_secnum_depth: 1
    autodoc_typehints: none
    autodoc_member_order: bysource
    autodoc_preserve_defaults: true
    add_module_names: false
    napoleon_use_ivar: true
    napoleon_attr_annotations: false
    html_static_path: [assets]
    html_css_files: [book.css, figure.css, vendor/codemirror/codemirror.css, workbench.css]
    html_js_files: [downloads.js, python.js, vendor/vega.js, figure.js, live.js,
      vendor/codemirror/codemirror.js, vendor/codemirror/python.js, workbench.js]
    html_theme_options:
      navbar_persistent: []
      use_download_button: false
    html_copy_source: false
    templates_path: [templates]
    html_sidebars:
      "**": [navbar-logo.html, search-button-field.html, sbt-sidebar-nav.html, other-forms.html]
    mathjax_path: vendor/mathjax/tex-svg-full.js
    nb_ipywidgets_js: {}
    latex_additional_files: [latex/bookfonts.sty, latex/booklayout.sty]
    latex_domain_indices: false
    latex_table_style: [booktabs, colorrows]
    latex_use_xindy: false
    latex_elements:
      papersize: a4paper
      extraclassoptions: oneside,openany
      babel: ""
      fncychap: ""
      fontpkg: \usepackage{bookfonts}
      geometry: \usepackage[hmargin=25mm,top=27mm,bottom=27mm]{geometry}
      preamble: \usepackage{booklayout}
      figure_align: H
      makeindex: ""
      printindex: ""
