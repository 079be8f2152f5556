title: "GTT on MUC-4"
description: "Convert MUC-4, train a template filler, and score it with CEAF-TF."

vars:
  # A file in configs/: small, base, paper or ready.
  config: "small"
  # "auto" takes a GPU if there is one. Otherwise "cpu", "cuda" or "cuda:N".
  device: "auto"
  # Where pipelines and checkpoints go.
  training: "training"
  scirex_encoder: "sentence-transformers/all-MiniLM-L6-v2"
  # The comparison's encoder. With a GPU, try google-bert/bert-base-uncased.
  study_encoder: "sentence-transformers/all-MiniLM-L6-v2"
  # "all", or some of the names in study/run.py, with spaces between.
  study_systems: "all"
  # The learning rates to try, as multiples of the encoder's usual one.
  study_rates: "0.5,1,2"
  # How many epochs `replication` trains paper.cfg for. The paper has 18.
  study_epochs: 6

directories: ["assets", "configs", "corpus", "metrics"]

assets:
  - dest: "assets/muc4/muc34.tar.gz"
    url: "https://raw.githubusercontent.com/xinyadu/grit_doc_event_entity/d8212bc3f6677994576aa426c26f6939b0eb8bf1/data/muc/raw_files/muc34.tar.gz"
    checksum: "69d3bdc98010684716b90e14b743f57b"
  - dest: "assets/muc4/reference/train.json"
    url: "https://raw.githubusercontent.com/xinyadu/grit_doc_event_entity/d8212bc3f6677994576aa426c26f6939b0eb8bf1/data/muc/processed/train.json"
    checksum: "a0ce53b8677a627c00fc5cedb81c95f7"
  - dest: "assets/muc4/reference/dev.json"
    url: "https://raw.githubusercontent.com/xinyadu/grit_doc_event_entity/d8212bc3f6677994576aa426c26f6939b0eb8bf1/data/muc/processed/dev.json"
    checksum: "1f8bc65559642f634c8ceb6b0d07b3b4"
  - dest: "assets/muc4/reference/test.json"
    url: "https://raw.githubusercontent.com/xinyadu/grit_doc_event_entity/d8212bc3f6677994576aa426c26f6939b0eb8bf1/data/muc/processed/test.json"
    checksum: "88e0ce7a4df927bf56c3166be2f7eb73"
  - dest: "assets/muc4/reference/preds_s_t.out"
    url: "https://raw.githubusercontent.com/xinyadu/grit_doc_event_entity/d8212bc3f6677994576aa426c26f6939b0eb8bf1/model_grit/preds_s_t.out"
    checksum: "8b3f775ad728c57064ac93123de79e5c"
  - dest: "assets/scirex/dev.json"
    url: "https://raw.githubusercontent.com/IceJinx33/auto-err-template-fill/1858b610815bfb65985efbf1b78cbb67b737a847/datasets/scirex/processed/dev.json"
    checksum: "2886699d67a5093e8d6d2e29652893dd"
  - dest: "assets/scirex/test.json"
    url: "https://raw.githubusercontent.com/IceJinx33/auto-err-template-fill/1858b610815bfb65985efbf1b78cbb67b737a847/datasets/scirex/processed/test.json"
    checksum: "04217e06441e357e5e13fdfe2fa34ed6"

workflows:
  all: ["fetch", "convert", "train", "tune", "evaluate"]
  ready: ["fetch", "convert", "pack", "evaluate-ready"]
  scirex: ["train-scirex", "evaluate-scirex"]
  paper: ["fetch", "convert", "study"]

commands:
  - name: "fetch"
    help: "Fetch the MUC-4 assets that are missing, and verify them all."
    script:
      - "python scripts/fetch_assets.py assets/muc4"

  - name: "convert"
    help: "Convert the archive to JSON Lines and DocBin."
    script:
      - "python -m spacy gtt convert assets/muc4/muc34.tar.gz corpus"
    deps: ["assets/muc4/muc34.tar.gz"]
    outputs: ["corpus"]

  # No outputs, so never skipped: the command itself resumes, or finds its model done.
  - name: "train"
    help: "Train, or resume a stopped run."
    script:
      - >-
        python -m spacy gtt train corpus/train.spacy --dev corpus/dev.spacy
        --config configs/${vars.config}.cfg --output ${vars.training}/${vars.config}
        --device ${vars.device}
    deps: ["corpus/train.spacy", "corpus/dev.spacy", "configs/${vars.config}.cfg"]

  - name: "tune"
    help: "Tune the [SEP] factor on dev, and show its curve and the calibration."
    script:
      - >-
        python -m spacy gtt tune ${vars.training}/${vars.config} corpus/dev.jsonl
        --device ${vars.device}
    deps: ["${vars.training}/${vars.config}", "corpus/dev.jsonl"]

  - name: "evaluate"
    help: "Write predictions and CEAF-TF scores for dev and test."
    script:
      - >-
        python -m spacy gtt extract corpus/dev.jsonl --device ${vars.device}
        --model ${vars.training}/${vars.config} --output metrics/${vars.config}/dev.jsonl
      - >-
        python -m spacy gtt score metrics/${vars.config}/dev.jsonl corpus/dev.jsonl
        --output metrics/${vars.config}/dev.json
      - >-
        python -m spacy gtt extract corpus/test.jsonl --device ${vars.device}
        --model ${vars.training}/${vars.config} --output metrics/${vars.config}/test.jsonl
      - >-
        python -m spacy gtt score metrics/${vars.config}/test.jsonl corpus/test.jsonl
        --output metrics/${vars.config}/test.json
    deps: ["${vars.training}/${vars.config}", "corpus"]
    outputs: ["metrics/${vars.config}"]

  - name: "pack"
    help: "Train ready.cfg, and write it into the package as the ready model."
    script:
      - >-
        python -m spacy gtt train corpus/train.spacy --dev corpus/dev.spacy
        --config configs/ready.cfg --output ${vars.training}/ready --device ${vars.device}
      - >-
        python scripts/pack_ready.py ${vars.training}/ready
        spacy_gtt/ready/muc4.v1.safetensors
    deps: ["corpus/train.spacy", "corpus/dev.spacy", "configs/ready.cfg"]

  - name: "evaluate-ready"
    help: "Score the shipped file on dev, test and the present-day stories."
    script:
      - "python -m spacy gtt extract corpus/dev.jsonl --output metrics/muc4.v1/dev.jsonl --device ${vars.device}"
      - "python -m spacy gtt score metrics/muc4.v1/dev.jsonl corpus/dev.jsonl --errors --output metrics/muc4.v1/dev.json"
      - "python -m spacy gtt extract corpus/test.jsonl --output metrics/muc4.v1/test.jsonl --device ${vars.device}"
      - "python scripts/convert_published.py assets/muc4/reference/preds_s_t.out metrics/published.jsonl"
      - "python -m spacy gtt score metrics/muc4.v1/test.jsonl corpus/test.jsonl --against metrics/published.jsonl --output metrics/muc4.v1/test.json"
      - "python -m spacy gtt extract data/stories-test.jsonl --output metrics/muc4.v1/stories.jsonl --device ${vars.device}"
      - "python -m spacy gtt score metrics/muc4.v1/stories.jsonl data/stories-test.jsonl --output metrics/muc4.v1/stories.json"
    deps: ["corpus", "spacy_gtt/ready/muc4.v1.safetensors"]
    outputs: ["metrics/muc4.v1"]

  - name: "train-scirex"
    help: "Train on SciREX's 66 dev papers, as on any user's file."
    script:
      - "python scripts/fetch_assets.py assets/scirex"
      - >-
        python -m spacy gtt train assets/scirex/dev.json --output ${vars.training}/scirex
        --encoder ${vars.scirex_encoder} --device ${vars.device}

  - name: "evaluate-scirex"
    help: "Score SciREX's 66 test papers, beside the most frequent training strings."
    script:
      - >-
        python scripts/frequent_strings.py assets/scirex/dev.json assets/scirex/test.json
        metrics/scirex/baseline.jsonl
      - >-
        python -m spacy gtt score metrics/scirex/baseline.jsonl assets/scirex/test.json
        --match strict --output metrics/scirex/baseline.json
      - >-
        python -m spacy gtt extract assets/scirex/test.json --device ${vars.device}
        --model ${vars.training}/scirex --output metrics/scirex/gtt.jsonl
      - >-
        python -m spacy gtt score metrics/scirex/gtt.jsonl assets/scirex/test.json
        --match strict --against metrics/scirex/baseline.jsonl
        --output metrics/scirex/gtt.json
    deps: ["${vars.training}/scirex", "assets/scirex/test.json"]
    outputs: ["metrics/scirex"]

  - name: "study"
    help: "Train the paper's systems that have no result yet, and write its tables."
    script:
      - >-
        python -m study.run ${vars.study_systems} --encoder ${vars.study_encoder}
        --rates ${vars.study_rates} --epochs ${vars.study_epochs}
        --training ${vars.training} --device ${vars.device}
      - "python -m study.report ${vars.study_encoder}"
    deps: ["corpus"]
