const VERBS = 'status approve reject pause resume budget say reassign fail undo end'.split(' ')

/** The host picks a command's card by its exact name. */
export const CARDED_COMMANDS = ['teamwork', ...VERBS.map((verb) => `teamwork-${verb}`)]
