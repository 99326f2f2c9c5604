site_name: cgframe
site_description: Exact solvers for two-player scoring games with extra turns
theme:
  name: material
  font: false
  features: [content.code.copy, navigation.sections]
markdown_extensions:
  - pymdownx.highlight
  - pymdownx.superfences
  - toc:
      permalink: true
plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          options:
            show_root_heading: true
            show_root_full_path: false
            show_source: false
            show_bases: false
            heading_level: 3
            members_order: source
nav:
  - The model: index.md
  - Install: install.md
  - Guides:
      - Write a plugin: tutorial.md
      - Recipes: recipes.md
      - Other libraries: other-libraries.md
      - Check a game: checking.md
      - Type checking: typing.md
      - Make a game fast: fast.md
      - Analyze and play: analysis.md
      - Explore in a browser: explore.md
      - Compare solvers: comparing.md
      - Write a solver: solver-plugins.md
      - Long searches: checkpoints.md
      - Proofs: proofs.md
      - Stored tables: tables.md
      - The formats of tables: table-formats.md
  - Games:
      - Triangle War: games/triangle-war.md
      - Gems Fight: games/gems-fight.md
      - Dots-and-Boxes: games/dots-and-boxes.md
      - Kalah: games/kalah.md
      - Connect Four: games/connect-four.md
      - Othello: games/othello.md
  - Reference:
      - Command line: cli.md
      - Optional methods: optional.md
      - Solvers: solvers.md
      - API: api.md
      - Performance: performance.md
      - Architecture: architecture.md
      - The compiler: compiler.md
