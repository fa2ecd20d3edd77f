"""`learned:<encoder>`: a splitter that is trained on the labelled documents."""
