/** A model's error as it is stored: callers of the server and readers of a report have no need of its address. */
export const withoutAddress = (message: string) => message.replace(/(?<=\w:\S{1,255}) at https?:\/\/\S+(?= )/, "");
