"""What the parts of a book are called on contents pages. Every language also takes the English lists."""

DIVISIONS = {
    "en": """annex annexure appendix book ch chap chapter lecture lesson module no part pt sec sect section
        session step unit vol volume""",
    "de": "abschnitt anhang anlage band bd buch kap kapitel lektion sektion teil",
    "fr": "annexe chapitre leçon livre partie tome",
    "es": "anexo apéndice cap capítulo lección libro parte sección tema tomo unidad",
    "el": "ενότητα κεφ κεφάλαιο μάθημα μέρος παράρτημα τόμος",
    "it": "appendice cap capitolo lezione libro parte sezione",
    "nl": "bijlage boek deel hoofdstuk les",
    "pt": "anexo apêndice cap capítulo lição livro parte secção seção unidade",
}
"""Words that are noise when they open an entry together with a number."""

NUMBER_WORDS = {
    "en": """one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
        sixteen seventeen eighteen nineteen twenty thirty forty fifty first second third fourth fifth
        sixth""",
    "de": """eins zwei drei vier fünf sechs sieben acht neun zehn erster erstes zweiter zweites dritter
        drittes vierter viertes fünfter fünftes sechster sechstes siebtes achtes neuntes zehntes""",
    "fr": "un deux trois quatre cinq premier première deuxième seconde troisième quatrième cinquième",
    "es": "uno dos tres cuatro cinco primero primera segundo segunda tercero tercera cuarto cuarta quinta",
    "el": "πρώτο δεύτερο τρίτο τέταρτο πέμπτο έκτο έβδομο όγδοο ένατο δέκατο",
    "it": "uno due tre quattro cinque primo prima secondo seconda terzo terza quarto quarta quinto quinta",
    "nl": "een één twee drie vier vijf eerste tweede derde vierde vijfde",
    "pt": "um dois três quatro cinco primeiro primeira segundo segunda terceiro terceira quarto quarta",
}

MATTER = {
    "en": """abbreviations, about the author, about the authors, about the book, about the editor,
        about the editors, about this book, abstract, acknowledgement, acknowledgements, acknowledgment,
        acknowledgments, acronyms, afterword, annex, answers, appendices, appendix, author biography,
        author index, authors, authors' biographies, back cover, back matter, backmatter, bibliography,
        brief contents, chapter, chapter review, chapter summary, colophon, concluding remarks, conclusion,
        conclusions, contents, contributors, copyright page, cover, cover image, cover page, credits,
        dedication, end user license agreement, endnotes, epigraph, epilogue, errata, eula, exercises,
        figures, final remarks, footnotes, foreword, front cover, front matter, frontmatter,
        further reading, general index, general introduction, glossary, half title, half title page,
        halftitle, illustrations, imprint, index, index of names, index of subjects, indexes, intro,
        introduction, list of abbreviations, list of contributors, list of figures, list of illustrations,
        list of symbols, list of tables, name index, notes, notes on contributors, outlook, overview,
        postscript, preface, prologue, references, review questions, select bibliography,
        selected bibliography, series page, subject index, suggested reading, summary, table of contents,
        tables, title, title page, titlepage, works cited, copyright""",
    "de": """abbildungen, abbildungsverzeichnis, abkürzungen, abkürzungsverzeichnis, anhang, anhänge,
        anmerkungen, aufgaben, ausblick, autoren, autorenverzeichnis, autorinnen, bibliografie,
        bibliographie, dank, danksagung, die autoren, einführung, einleitung, epilog, fazit, geleitwort,
        glossar, impressum, inhalt, inhaltsübersicht, inhaltsverzeichnis, literatur, literaturhinweise,
        literaturverzeichnis, nachwort, namenregister, personenregister, personenverzeichnis, prolog,
        quellenverzeichnis, register, resümee, sachregister, sachverzeichnis, sachwortregister,
        sachwortverzeichnis, schluss, schlussbemerkungen, schlussbetrachtung, schlusswort, schmutztitel,
        stichwortverzeichnis, symbolverzeichnis, tabellenverzeichnis, titel, titelei, titelseite,
        über den autor, über die autoren, über die autorin, überblick, übungsaufgaben, umschlag,
        verzeichnisse, vorwort, weiterführende literatur, widmung, zusammenfassung""",
    "fr": """annexe, annexes, avant propos, avertissement, bibliographie, conclusion générale, couverture,
        dédicace, exercices, faux titre, glossaire, index des noms, introduction générale,
        liste des figures, liste des tableaux, page de titre, postface, remerciements, résumé, sommaire,
        table des illustrations, table des matières, titre""",
    "es": """abreviaturas, agradecimientos, anexo, anexos, apéndice, apéndices, bibliografía, conclusiones,
        contenido, créditos, cubierta, dedicatoria, ejercicios, epílogo, glosario, índice,
        índice alfabético, índice analítico, índice general, introducción, notas, portada, portadilla,
        prefacio, presentación, prólogo, referencias, resumen, sobre el autor, sobre la autora, sumario""",
    "el": """αναφορές, ασκήσεις, αφιέρωση, βιβλιογραφία, γλωσσάρι, εισαγωγή, εξώφυλλο, επίλογος, ευρετήριο,
        ευχαριστίες, παράρτημα, παραρτήματα, περιεχόμενα, περίληψη, πίνακας περιεχομένων, πρόλογος,
        σημειώσεις, συμπεράσματα, σύνοψη, συντομογραφίες""",
    "it": """appendice, bibliografia, conclusione, conclusioni, copertina, dedica, epilogo, esercizi,
        frontespizio, glossario, indice, indice analitico, indice dei nomi, introduzione, note, postfazione,
        prefazione, premessa, prologo, ringraziamenti, sommario""",
    "nl": """bibliografie, bijlage, bijlagen, colofon, conclusie, dankwoord, inhoud, inhoudsopgave,
        inleiding, literatuur, nawoord, noten, omslag, over de auteur, register, samenvatting, titelpagina,
        voorwoord, woord vooraf""",
    "pt": """agradecimentos, anexo, anexos, apêndice, apresentação, bibliografia, capa, conclusão, créditos,
        dedicatória, epílogo, exercícios, folha de rosto, glossário, índice, índice remissivo, introdução,
        notas, posfácio, prefácio, prólogo, referências, sobre o autor, sumário""",
}
"""Front and back matter, which is noise only as a whole entry: "Index" is, and "Index theory" is not."""
