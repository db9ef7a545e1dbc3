@rem npm start begins with exec, so that a signal reaches the server and not only its shell. cmd.exe has no exec.
@%*
