"""One module or folder for each question: its public function, its page and its picture."""
