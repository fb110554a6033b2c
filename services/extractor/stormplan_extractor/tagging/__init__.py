"""The BERT-BiLSTM-CRF tagger at run time: text in, predicates with their arguments out."""
