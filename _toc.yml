format: jb-book
root: book/introduction
parts:
  - caption: Chapters
    numbered: 1
    chapters:
      - file: book/chapters/01_data
      - file: book/chapters/02_training
      - file: book/chapters/03_systematicity
      - file: book/chapters/04_substitutivity
      - file: book/chapters/05_idioms
      - file: book/chapters/06_manual_analysis
      - file: book/chapters/07_your_system
      - file: book/chapters/08_tpdn
      - file: book/chapters/09_tre
      - file: book/chapters/10_inside_the_translator
      - file: book/chapters/11_verdict
  - caption: Beyond the paper
    numbered: 1
    chapters:
      - file: book/chapters/12_idioms_in_use
      - file: book/chapters/13_why
      - file: book/chapters/14_remedies
      - file: book/chapters/15_today
  - caption: Explore and teach
    chapters:
      - file: book/playground
      - file: book/explorer
      - file: book/teaching
      - file: book/project
      - file: book/glossary
      - file: book/cite
      - file: book/bibliography
  - caption: Reference
    chapters:
      - file: book/reference/book
      - file: book/reference/parameters
      - file: book/reference/findings
      - file: book/reference/commands
      - file: book/reference/api
      - file: book/reference/systems
      - file: book/reference/text
      - file: book/reference/pairs
      - file: book/reference/languages
      - file: book/reference/scoring
      - file: book/reference/corpus
      - file: book/reference/annotation
      - file: book/reference/representations
      - file: book/reference/files
      - file: book/reference/training
      - file: book/reference/model-card
      - file: book/reference/model-card-steady
      - file: book/reference/speed
      - file: book/reference/architecture
      - file: book/reference/development
