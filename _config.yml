title: Paradox
author: the Paradox developers
copyright: "2027"
only_build_toc_files: true
bibtex_bibfiles: [book/references.bib]

execute:
  execute_notebooks: "off" # papermill has run them

html:
  extra_footer: <p>Text under CC BY 4.0, code under the MIT licence.</p>

parse:
  myst_enable_extensions: [colon_fence, deflist] # formulas become MathML, since MathJax would come from a CDN

sphinx:
  extra_extensions: [sphinx.ext.autodoc, sphinx.ext.napoleon]
  config:
    autodoc_typehints: none
    default_role: literal # as in Markdown
    napoleon_use_ivar: true
    napoleon_attr_annotations: false
    bibtex_reference_style: author_year
    nb_render_markdown_format: myst # so that computed text can refer to figures
    myst_heading_anchors: 2
    html_static_path: [book/_static]
    html_show_search_summary: false # it fetches each page, which file:// forbids
    html_context: { default_mode: auto }
    html_css_files: [book.css]
    html_js_files: [book.js]
