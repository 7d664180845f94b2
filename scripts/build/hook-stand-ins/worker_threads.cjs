// For write-file-atomic, which names its temporary files after the thread.
exports.threadId = 0;
