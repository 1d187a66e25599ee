"""The default architecture: a BiLSTM over sentences that predicts where stories start."""
