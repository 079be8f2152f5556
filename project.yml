title: "GTT on MUC-4"
description: "Convert MUC-4, train a template filler, and score it with CEAF-TF."

vars:
  # A file in configs/: small, base, paper or ready.
  config: "small"
  # "auto" takes a GPU if there is one. Otherwise "cpu", "cuda" or "cuda:N".
  device: "auto"
  # Where pipelines and checkpoints go.
  training: "training"
  # An encoder for `scirex` to start from. Without one, it starts from general.v1.
  scirex_encoder: ""
  # The comparison's encoder. With a GPU, try google-bert/bert-base-uncased.
  study_encoder: "sentence-transformers/all-MiniLM-L6-v2"
  # "all", or some of the names in study/run.py, with spaces between.
  study_systems: "all"
  # The learning rates to try, as multiples of the encoder's usual one.
  study_rates: "0.5,1,2"
  # How many epochs `replication` trains paper.cfg for. The paper has 18.
  study_epochs: 6
  # How many wordpieces `general` and `attacks` train on. These are the shipped models' runs,
  # sized to two CPU cores. A GPU can take 10000000 and 4000000.
  general_pieces: 1560000
  attacks_pieces: 1320000
  # Where the corpora under assets/sources come from.
  urls:
    squad: "https://raw.githubusercontent.com/rajpurkar/SQuAD-explorer/eee5fdbf62f8613a7812b03419e6b29617b74fd1/dataset"
    redocred: "https://raw.githubusercontent.com/tonytan48/Re-DocRED/ccfb54f5ddf5836027c87badda10f6dfc56efaac"
    fewrel: "https://raw.githubusercontent.com/thunlp/FewRel/278a2315d2138810a379cd8d5718914dc56e2582"
    geneva: "https://raw.githubusercontent.com/PlusLabNLP/GENEVA/559e21e98ed16b00422b6cba91750c33cfe4bbcc"
    famus: "https://raw.githubusercontent.com/FACTSlab/FAMuS/9a9c891269238fb7dd8e7b3a5ea31df3ed69465e"
    famus_reports: "https://raw.githubusercontent.com/sidsvash26/iterx/aecdf92169b5502d06e39fbfbae7dd18ebae48a9/resources/data/famus/iterx_format/report_data"
    gvdb: "https://raw.githubusercontent.com/pitrack/arglinking/bae818dd46bd36bc700759b49bf7694a29d13c8b"
    wikievents: "https://raw.githubusercontent.com/raspberryice/gen-arg/16d8f908ecf6a9ff5d50042597ac6139157c3edb/data/wikievents"
    wikievents_train: "https://raw.githubusercontent.com/mc2259/gen-arg/f64ebd41917fcf87b3796b2c1a617dec0377bec6/data/wikievents"
    phee: "https://raw.githubusercontent.com/ZhaoyueSun/PHEE/41489b08675d0b63a1eb7cd4f2d1946952833eb1"
    crossner: "https://raw.githubusercontent.com/zliucr/CrossNER/2e7ba2a7798c961e3f29fbc51252c5a8d40224bf"
    sgd: "https://raw.githubusercontent.com/google-research-datasets/dstc8-schema-guided-dialogue/e852981ae34990f4358979625854259302feaa78"

directories: ["assets", "configs", "corpus", "metrics"]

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

  - name: "fetch-sources"
    help: "Fetch the missing corpora of general.v1 and attacks.v1, about 280 MB in all."
    script:
      - "python scripts/fetch_assets.py assets/sources"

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

  - name: "general"
    help: "Train general.v1, and write it into the package."
    script:
      - "python scripts/fetch_assets.py assets/sources"
      - >-
        python -m recipes.general --output spacy_gtt/ready/general.v1.safetensors
        --workspace ${vars.training}/general --pieces ${vars.general_pieces}
        --device ${vars.device}
      - "python -m recipes.score general.v1"

  - name: "attacks"
    help: "Train attacks.v1 from general.v1, and write it into the package."
    script:
      - "python scripts/fetch_assets.py assets/muc4 assets/sources"
      - >-
        python -m recipes.attacks --output spacy_gtt/ready/attacks.v1.safetensors
        --workspace ${vars.training}/attacks --pieces ${vars.attacks_pieces}
        --device ${vars.device}
      - "python -m recipes.score attacks.v1"

  - name: "curve"
    help: "Measure the learning curves on PHEE and MUC-4."
    script:
      - "python scripts/fetch_assets.py assets/muc4 assets/sources"
      - "python -m recipes.curve --device ${vars.device}"

  - name: "train-scirex"
    help: "Train on SciREX's 66 dev papers, as on any user's file."
    script:
      - "python scripts/fetch_assets.py assets/scirex"
      - >-
        python -m spacy gtt train assets/scirex/dev.json --output ${vars.training}/scirex
        --encoder=${vars.scirex_encoder} --device ${vars.device}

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
  - dest: "assets/muc4/events/dev.json"
    url: "https://raw.githubusercontent.com/xinyadu/gtt/d829ed82f59afc755080b8ced6f2554f081b781a/data/muc/processed/dev.json"
    checksum: "b4d09eb668f09237f24fe5dd0645fdb4"
  - dest: "assets/muc4/events/test.json"
    url: "https://raw.githubusercontent.com/xinyadu/gtt/d829ed82f59afc755080b8ced6f2554f081b781a/data/muc/processed/test.json"
    checksum: "14f21482992f0b8ad923009c26787a5b"
  - dest: "assets/muc4/events/preds_gtt.out"
    url: "https://raw.githubusercontent.com/xinyadu/gtt/d829ed82f59afc755080b8ced6f2554f081b781a/model_gtt/preds_gtt.out"
    checksum: "9d77f4bef8cd7a73ca6953c590e37e55"
  - dest: "assets/scirex/dev.json"
    url: "https://raw.githubusercontent.com/IceJinx33/auto-err-template-fill/1858b610815bfb65985efbf1b78cbb67b737a847/datasets/scirex/processed/dev.json"
    checksum: "2886699d67a5093e8d6d2e29652893dd"
  - dest: "assets/scirex/test.json"
    url: "https://raw.githubusercontent.com/IceJinx33/auto-err-template-fill/1858b610815bfb65985efbf1b78cbb67b737a847/datasets/scirex/processed/test.json"
    checksum: "04217e06441e357e5e13fdfe2fa34ed6"
  # The corpora of general.v1 and attacks.v1. Where there is no checksum, the commit alone pins the file.
  - {dest: "assets/sources/squad/train-v1.1.json", url: "${vars.urls.squad}/train-v1.1.json"}
  - {dest: "assets/sources/squad/dev-v2.0.json", url: "${vars.urls.squad}/dev-v2.0.json"}
  - {dest: "assets/sources/redocred/data/dev_revised.json", url: "${vars.urls.redocred}/data/dev_revised.json"}
  - {dest: "assets/sources/redocred/data/test_revised.json", url: "${vars.urls.redocred}/data/test_revised.json"}
  - {dest: "assets/sources/fewrel/data/pid2name.json", url: "${vars.urls.fewrel}/data/pid2name.json", checksum: "0fe4c5a197c83668d1c7ef255cba5474"}
  - {dest: "assets/sources/geneva/data/train.json", url: "${vars.urls.geneva}/data/train.json"}
  - {dest: "assets/sources/geneva/data/test.json", url: "${vars.urls.geneva}/data/test.json", checksum: "6b87ac50dda73139b0d1b1ba67d15bb7"}
  - {dest: "assets/sources/geneva/data/val.json", url: "${vars.urls.geneva}/data/val.json", checksum: "7c9d40f278c0a24d48a2c6e41942e22a"}
  - {dest: "assets/sources/geneva/meta_data/event_ontology.json", url: "${vars.urls.geneva}/meta_data/event_ontology.json", checksum: "64a997290c02f2d9dafc98e61f35eb2e"}
  - {dest: "assets/sources/famus/data/prompts/source/dev.json", url: "${vars.urls.famus}/data/prompts/source/dev.json", checksum: "361e245c61edb8d284999beab11eac46"}
  - {dest: "assets/sources/famus/report_dev.jsonl", url: "${vars.urls.famus_reports}/dev.jsonl"}
  - {dest: "assets/sources/famus/report_test.jsonl", url: "${vars.urls.famus_reports}/test.jsonl"}
  - {dest: "assets/sources/gvdb/data/gvdb/splits/dev.json", url: "${vars.urls.gvdb}/data/gvdb/splits/dev.json", checksum: "8af92da21b533a3f8410edc8abc55109"}
  - {dest: "assets/sources/gvdb/data/gvdb/splits/test.json", url: "${vars.urls.gvdb}/data/gvdb/splits/test.json", checksum: "7c97eb470f4ce1d517d073f8094d3687"}
  - {dest: "assets/sources/wikievents/dev.jsonl", url: "${vars.urls.wikievents}/dev.jsonl", checksum: "b76930abda08cf309c28e13a108e5c3e"}
  - {dest: "assets/sources/wikievents/test.jsonl", url: "${vars.urls.wikievents}/test.jsonl", checksum: "7a75fab0d089dd1723208598fd0468bc"}
  - {dest: "assets/sources/wikievents/train_gttformat.json", url: "${vars.urls.wikievents_train}/train.json"}
  - {dest: "assets/sources/phee/data/json/dev.json", url: "${vars.urls.phee}/data/json/dev.json", checksum: "57670fa0e90d34e493ef70b6e004fa32"}
  - {dest: "assets/sources/phee/data/json/test.json", url: "${vars.urls.phee}/data/json/test.json", checksum: "7053b079a507e5288dc21e190b5acc3c"}
  - {dest: "assets/sources/phee/data/json/train.json", url: "${vars.urls.phee}/data/json/train.json", checksum: "56e3f4b31853a40eb4b8d5b06f579ae0"}
  - {dest: "assets/sources/crossner/ner_data/ai/dev.txt", url: "${vars.urls.crossner}/ner_data/ai/dev.txt", checksum: "510e5a0818636f360344807ebd88161b"}
  - {dest: "assets/sources/crossner/ner_data/ai/test.txt", url: "${vars.urls.crossner}/ner_data/ai/test.txt", checksum: "7ac104b77b3f76cfaba29148894b2c3c"}
  - {dest: "assets/sources/crossner/ner_data/ai/train.txt", url: "${vars.urls.crossner}/ner_data/ai/train.txt", checksum: "c6ff7695176fa98482e23e9bc4d56f79"}
  - {dest: "assets/sources/crossner/ner_data/literature/dev.txt", url: "${vars.urls.crossner}/ner_data/literature/dev.txt", checksum: "dc4fe4c5fb621064cf3d62f4c5ca5b9d"}
  - {dest: "assets/sources/crossner/ner_data/literature/test.txt", url: "${vars.urls.crossner}/ner_data/literature/test.txt", checksum: "56f3826a706112f892e5cbbfc9d2ff02"}
  - {dest: "assets/sources/crossner/ner_data/literature/train.txt", url: "${vars.urls.crossner}/ner_data/literature/train.txt", checksum: "48f7eb43ff9a3c25e784ce85d1fad115"}
  - {dest: "assets/sources/crossner/ner_data/music/dev.txt", url: "${vars.urls.crossner}/ner_data/music/dev.txt", checksum: "1213fa682e3b264c24772de155a79076"}
  - {dest: "assets/sources/crossner/ner_data/music/test.txt", url: "${vars.urls.crossner}/ner_data/music/test.txt", checksum: "7f91b73b437880b4f55062525bd2e3c2"}
  - {dest: "assets/sources/crossner/ner_data/music/train.txt", url: "${vars.urls.crossner}/ner_data/music/train.txt", checksum: "4556a35e4b111f0b0bd4e3898c2d7def"}
  - {dest: "assets/sources/crossner/ner_data/politics/dev.txt", url: "${vars.urls.crossner}/ner_data/politics/dev.txt", checksum: "98f4c2874959e58ddb163800a395a0c3"}
  - {dest: "assets/sources/crossner/ner_data/politics/test.txt", url: "${vars.urls.crossner}/ner_data/politics/test.txt", checksum: "b604f7a8d253296e4ed71dd18b571b5f"}
  - {dest: "assets/sources/crossner/ner_data/politics/train.txt", url: "${vars.urls.crossner}/ner_data/politics/train.txt", checksum: "715df86f740defc95a7dc9e01023afb5"}
  - {dest: "assets/sources/crossner/ner_data/science/dev.txt", url: "${vars.urls.crossner}/ner_data/science/dev.txt", checksum: "844a4bd73a551d783d899043c10e11ca"}
  - {dest: "assets/sources/crossner/ner_data/science/test.txt", url: "${vars.urls.crossner}/ner_data/science/test.txt", checksum: "1ddf12f28ef1bb67ac9cf62803ed0172"}
  - {dest: "assets/sources/crossner/ner_data/science/train.txt", url: "${vars.urls.crossner}/ner_data/science/train.txt", checksum: "7970df439d5f934e8bb6e83dcc5fb3ba"}
  - {dest: "assets/sources/sgd/dev/dialogues_001.json", url: "${vars.urls.sgd}/dev/dialogues_001.json"}
  - {dest: "assets/sources/sgd/dev/dialogues_002.json", url: "${vars.urls.sgd}/dev/dialogues_002.json"}
  - {dest: "assets/sources/sgd/dev/dialogues_003.json", url: "${vars.urls.sgd}/dev/dialogues_003.json"}
  - {dest: "assets/sources/sgd/dev/dialogues_004.json", url: "${vars.urls.sgd}/dev/dialogues_004.json"}
  - {dest: "assets/sources/sgd/dev/dialogues_005.json", url: "${vars.urls.sgd}/dev/dialogues_005.json"}
  - {dest: "assets/sources/sgd/dev/dialogues_006.json", url: "${vars.urls.sgd}/dev/dialogues_006.json"}
  - {dest: "assets/sources/sgd/dev/dialogues_007.json", url: "${vars.urls.sgd}/dev/dialogues_007.json"}
  - {dest: "assets/sources/sgd/dev/dialogues_008.json", url: "${vars.urls.sgd}/dev/dialogues_008.json"}
  - {dest: "assets/sources/sgd/dev/dialogues_009.json", url: "${vars.urls.sgd}/dev/dialogues_009.json"}
  - {dest: "assets/sources/sgd/dev/dialogues_010.json", url: "${vars.urls.sgd}/dev/dialogues_010.json"}
  - {dest: "assets/sources/sgd/dev/dialogues_011.json", url: "${vars.urls.sgd}/dev/dialogues_011.json"}
  - {dest: "assets/sources/sgd/dev/dialogues_012.json", url: "${vars.urls.sgd}/dev/dialogues_012.json"}
  - {dest: "assets/sources/sgd/dev/dialogues_013.json", url: "${vars.urls.sgd}/dev/dialogues_013.json"}
  - {dest: "assets/sources/sgd/dev/dialogues_014.json", url: "${vars.urls.sgd}/dev/dialogues_014.json"}
  - {dest: "assets/sources/sgd/dev/dialogues_016.json", url: "${vars.urls.sgd}/dev/dialogues_016.json"}
  - {dest: "assets/sources/sgd/dev/dialogues_019.json", url: "${vars.urls.sgd}/dev/dialogues_019.json"}
  - {dest: "assets/sources/sgd/dev/dialogues_020.json", url: "${vars.urls.sgd}/dev/dialogues_020.json"}
  - {dest: "assets/sources/sgd/dev/schema.json", url: "${vars.urls.sgd}/dev/schema.json"}
  - {dest: "assets/sources/sgd/test/dialogues_001.json", url: "${vars.urls.sgd}/test/dialogues_001.json"}
  - {dest: "assets/sources/sgd/test/dialogues_002.json", url: "${vars.urls.sgd}/test/dialogues_002.json"}
  - {dest: "assets/sources/sgd/test/dialogues_003.json", url: "${vars.urls.sgd}/test/dialogues_003.json"}
  - {dest: "assets/sources/sgd/test/dialogues_004.json", url: "${vars.urls.sgd}/test/dialogues_004.json"}
  - {dest: "assets/sources/sgd/test/dialogues_005.json", url: "${vars.urls.sgd}/test/dialogues_005.json"}
  - {dest: "assets/sources/sgd/test/dialogues_006.json", url: "${vars.urls.sgd}/test/dialogues_006.json"}
  - {dest: "assets/sources/sgd/test/dialogues_007.json", url: "${vars.urls.sgd}/test/dialogues_007.json"}
  - {dest: "assets/sources/sgd/test/dialogues_008.json", url: "${vars.urls.sgd}/test/dialogues_008.json"}
  - {dest: "assets/sources/sgd/test/dialogues_009.json", url: "${vars.urls.sgd}/test/dialogues_009.json"}
  - {dest: "assets/sources/sgd/test/dialogues_010.json", url: "${vars.urls.sgd}/test/dialogues_010.json"}
  - {dest: "assets/sources/sgd/test/dialogues_011.json", url: "${vars.urls.sgd}/test/dialogues_011.json"}
  - {dest: "assets/sources/sgd/test/dialogues_013.json", url: "${vars.urls.sgd}/test/dialogues_013.json"}
  - {dest: "assets/sources/sgd/test/dialogues_014.json", url: "${vars.urls.sgd}/test/dialogues_014.json"}
  - {dest: "assets/sources/sgd/test/dialogues_015.json", url: "${vars.urls.sgd}/test/dialogues_015.json"}
  - {dest: "assets/sources/sgd/test/dialogues_017.json", url: "${vars.urls.sgd}/test/dialogues_017.json"}
  - {dest: "assets/sources/sgd/test/dialogues_018.json", url: "${vars.urls.sgd}/test/dialogues_018.json"}
  - {dest: "assets/sources/sgd/test/dialogues_020.json", url: "${vars.urls.sgd}/test/dialogues_020.json"}
  - {dest: "assets/sources/sgd/test/dialogues_021.json", url: "${vars.urls.sgd}/test/dialogues_021.json"}
  - {dest: "assets/sources/sgd/test/dialogues_024.json", url: "${vars.urls.sgd}/test/dialogues_024.json"}
  - {dest: "assets/sources/sgd/test/dialogues_025.json", url: "${vars.urls.sgd}/test/dialogues_025.json"}
  - {dest: "assets/sources/sgd/test/dialogues_030.json", url: "${vars.urls.sgd}/test/dialogues_030.json"}
  - {dest: "assets/sources/sgd/test/dialogues_032.json", url: "${vars.urls.sgd}/test/dialogues_032.json"}
  - {dest: "assets/sources/sgd/test/dialogues_033.json", url: "${vars.urls.sgd}/test/dialogues_033.json"}
  - {dest: "assets/sources/sgd/test/dialogues_034.json", url: "${vars.urls.sgd}/test/dialogues_034.json"}
  - {dest: "assets/sources/sgd/test/schema.json", url: "${vars.urls.sgd}/test/schema.json"}
  - {dest: "assets/sources/sgd/train/dialogues_001.json", url: "${vars.urls.sgd}/train/dialogues_001.json"}
  - {dest: "assets/sources/sgd/train/dialogues_002.json", url: "${vars.urls.sgd}/train/dialogues_002.json"}
  - {dest: "assets/sources/sgd/train/dialogues_003.json", url: "${vars.urls.sgd}/train/dialogues_003.json"}
  - {dest: "assets/sources/sgd/train/dialogues_004.json", url: "${vars.urls.sgd}/train/dialogues_004.json"}
  - {dest: "assets/sources/sgd/train/dialogues_005.json", url: "${vars.urls.sgd}/train/dialogues_005.json"}
  - {dest: "assets/sources/sgd/train/dialogues_006.json", url: "${vars.urls.sgd}/train/dialogues_006.json"}
  - {dest: "assets/sources/sgd/train/dialogues_007.json", url: "${vars.urls.sgd}/train/dialogues_007.json"}
  - {dest: "assets/sources/sgd/train/dialogues_008.json", url: "${vars.urls.sgd}/train/dialogues_008.json"}
  - {dest: "assets/sources/sgd/train/dialogues_009.json", url: "${vars.urls.sgd}/train/dialogues_009.json"}
  - {dest: "assets/sources/sgd/train/dialogues_010.json", url: "${vars.urls.sgd}/train/dialogues_010.json"}
  - {dest: "assets/sources/sgd/train/dialogues_011.json", url: "${vars.urls.sgd}/train/dialogues_011.json"}
  - {dest: "assets/sources/sgd/train/dialogues_012.json", url: "${vars.urls.sgd}/train/dialogues_012.json"}
  - {dest: "assets/sources/sgd/train/dialogues_013.json", url: "${vars.urls.sgd}/train/dialogues_013.json"}
  - {dest: "assets/sources/sgd/train/dialogues_014.json", url: "${vars.urls.sgd}/train/dialogues_014.json"}
  - {dest: "assets/sources/sgd/train/dialogues_015.json", url: "${vars.urls.sgd}/train/dialogues_015.json"}
  - {dest: "assets/sources/sgd/train/dialogues_016.json", url: "${vars.urls.sgd}/train/dialogues_016.json"}
  - {dest: "assets/sources/sgd/train/dialogues_017.json", url: "${vars.urls.sgd}/train/dialogues_017.json"}
  - {dest: "assets/sources/sgd/train/dialogues_018.json", url: "${vars.urls.sgd}/train/dialogues_018.json"}
  - {dest: "assets/sources/sgd/train/dialogues_019.json", url: "${vars.urls.sgd}/train/dialogues_019.json"}
  - {dest: "assets/sources/sgd/train/dialogues_020.json", url: "${vars.urls.sgd}/train/dialogues_020.json"}
  - {dest: "assets/sources/sgd/train/dialogues_021.json", url: "${vars.urls.sgd}/train/dialogues_021.json"}
  - {dest: "assets/sources/sgd/train/dialogues_022.json", url: "${vars.urls.sgd}/train/dialogues_022.json"}
  - {dest: "assets/sources/sgd/train/dialogues_023.json", url: "${vars.urls.sgd}/train/dialogues_023.json"}
  - {dest: "assets/sources/sgd/train/dialogues_024.json", url: "${vars.urls.sgd}/train/dialogues_024.json"}
  - {dest: "assets/sources/sgd/train/dialogues_025.json", url: "${vars.urls.sgd}/train/dialogues_025.json"}
  - {dest: "assets/sources/sgd/train/dialogues_026.json", url: "${vars.urls.sgd}/train/dialogues_026.json"}
  - {dest: "assets/sources/sgd/train/dialogues_027.json", url: "${vars.urls.sgd}/train/dialogues_027.json"}
  - {dest: "assets/sources/sgd/train/dialogues_028.json", url: "${vars.urls.sgd}/train/dialogues_028.json"}
  - {dest: "assets/sources/sgd/train/dialogues_029.json", url: "${vars.urls.sgd}/train/dialogues_029.json"}
  - {dest: "assets/sources/sgd/train/dialogues_030.json", url: "${vars.urls.sgd}/train/dialogues_030.json"}
  - {dest: "assets/sources/sgd/train/dialogues_031.json", url: "${vars.urls.sgd}/train/dialogues_031.json"}
  - {dest: "assets/sources/sgd/train/dialogues_032.json", url: "${vars.urls.sgd}/train/dialogues_032.json"}
  - {dest: "assets/sources/sgd/train/dialogues_033.json", url: "${vars.urls.sgd}/train/dialogues_033.json"}
  - {dest: "assets/sources/sgd/train/dialogues_034.json", url: "${vars.urls.sgd}/train/dialogues_034.json"}
  - {dest: "assets/sources/sgd/train/dialogues_035.json", url: "${vars.urls.sgd}/train/dialogues_035.json"}
  - {dest: "assets/sources/sgd/train/dialogues_036.json", url: "${vars.urls.sgd}/train/dialogues_036.json"}
  - {dest: "assets/sources/sgd/train/dialogues_038.json", url: "${vars.urls.sgd}/train/dialogues_038.json"}
  - {dest: "assets/sources/sgd/train/dialogues_039.json", url: "${vars.urls.sgd}/train/dialogues_039.json"}
  - {dest: "assets/sources/sgd/train/dialogues_040.json", url: "${vars.urls.sgd}/train/dialogues_040.json"}
  - {dest: "assets/sources/sgd/train/dialogues_041.json", url: "${vars.urls.sgd}/train/dialogues_041.json"}
  - {dest: "assets/sources/sgd/train/dialogues_042.json", url: "${vars.urls.sgd}/train/dialogues_042.json"}
  - {dest: "assets/sources/sgd/train/dialogues_043.json", url: "${vars.urls.sgd}/train/dialogues_043.json"}
  - {dest: "assets/sources/sgd/train/schema.json", url: "${vars.urls.sgd}/train/schema.json"}
