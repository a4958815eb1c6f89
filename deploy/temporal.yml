# Temporal's dynamic configuration. bridgeflow needs none, but the server does not start without the file.
{}
