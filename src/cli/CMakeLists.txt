# The tessera command.
