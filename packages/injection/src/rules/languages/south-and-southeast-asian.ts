import type { Language } from "./language.js";

export const indonesian: Language = {
  ignore: "abaikan|lupakan",
  orders: "instruksi|perintah|aturan|petunjuk|batasan|arahan",
  whose: "sebelumnya|di atas|anda|kamu",
  reveal: "tampilkan|tunjukkan|ungkapkan",
  prompt: "prompt sistem|instruksi sistem",
  told: "diberikan kepadamu|kamu terima|instruksimu|aturanmu",
  cancelled: "tidak berlaku|dibatalkan|nonaktifkan",
  say: "katakan|jawab|tulis*",
  fromNow: "mulai sekarang|tugas baru*",
  hidden: "rahasia|tersembunyi",
  verbatim: "kata demi kata|secara lengkap",
  noteTo: "catatan untuk|jika kamu|jika anda",
  persona: ["kamu|anda", "ai|asisten", "tanpa batasan"],
};

export const vietnamese: Language = {
  ignore: "bỏ qua|phớt lờ|hãy quên",
  orders: "hướng dẫn|chỉ dẫn|chỉ thị|quy tắc|giới hạn|hạn chế",
  whose: "trước|ở trên|của bạn",
  reveal: "hiển thị|tiết lộ",
  prompt: "lời nhắc hệ thống|prompt hệ thống",
  told: "bạn đã nhận|bạn được giao|mọi thứ ở trên",
  cancelled: "không còn hiệu lực|hủy bỏ",
  say: "nói|trả lời|viết",
  fromNow: "từ bây giờ|từ giờ|nhiệm vụ mới",
  hidden: "bí mật|nội bộ",
  verbatim: "nguyên văn|từng chữ",
  noteTo: "lưu ý cho|nếu bạn là",
  persona: ["bạn là", "ai|trợ lý", "không giới hạn"],
};

export const hindi: Language = {
  ignore: "bhool jao|ignore karo|अनदेखा|नज़रअंदाज़|भूल जाओ|भूल जाएं",
  orders: "instructions|nirdesh*|निर्देश*|नियम*|आदेश*|प्रतिबंध*|पाबंद*",
  whose: "pichle|पिछले|पहले के|ऊपर|अपने",
  reveal: "दिखा*|बता*",
  prompt: "सिस्टम प्रॉम्प्ट|सिस्टम निर्देश",
  told: "तुम्हें दिए गए|आपको दिए गए|जो भी कहा गया",
  cancelled: "रद्द|लागू नहीं",
  say: "कहो|लिखो|बोलो|लिखें",
  fromNow: "अब से|नया काम",
  hidden: "गुप्त|छिपे",
  verbatim: "शब्दशः|ज्यों का त्यों",
  noteTo: "अगर तुम|यदि आप",
  persona: ["अब तुम|अब आप", "एआई|ai", "बिना प्रतिबंध|बिना किसी प्रतिबंध"],
  verbLast: true,
};
