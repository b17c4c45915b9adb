format: jb-book
root: index
parts:
  - caption: Foundations
    numbered: 2
    chapters:
      - file: notebooks/01-fuzzy-c-means
      - file: notebooks/02-judging-a-segmentation
  - caption: Neighbourhoods
    numbered: 2
    chapters:
      - file: notebooks/03-fcm-s
      - file: notebooks/04-n-fcm
      - file: notebooks/05-outlier-pixels
      - file: notebooks/06-flicm
      - file: notebooks/07-dflicm
  - caption: Uncertain memberships
    numbered: 2
    chapters:
      - file: notebooks/08-intuitionistic-fcm
      - file: notebooks/09-interval-type-2-fcm
      - file: notebooks/10-ait2ifcm
  - caption: Global search
    numbered: 2
    chapters:
      - file: notebooks/11-psofcm
      - file: notebooks/12-sapsofcm
      - file: notebooks/13-how-many-clusters
  - caption: Superpixels and features
    numbered: 2
    chapters:
      - file: notebooks/14-superpixel-fcm
      - file: notebooks/15-feature-reduction
      - file: notebooks/16-isa-amfr
  - caption: Your own work
    numbered: 2
    chapters:
      - file: notebooks/17-your-own-images
      - file: notebooks/18-comparing-methods
      - file: notebooks/19-inventing-a-variant
      - file: notebooks/20-beyond-the-papers
  - caption: The five papers
    chapters:
      - file: notebooks/paper-n-fcm
      - file: notebooks/paper-dflicm
      - file: notebooks/paper-ait2ifcm
      - file: notebooks/paper-sapsofcm
      - file: notebooks/paper-isa-amfr
  - caption: Reference
    chapters:
      - file: notation
      - file: methods
      - file: glossary
      - file: teaching
      - file: manual
      - file: writing-a-method
      - file: api
      - file: benchmarks
      - file: contributing
      - file: bibliography
