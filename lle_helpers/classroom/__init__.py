"""The lessons as files: how they are saved, copied and handed out."""
